package io.echogram.cli.live;

import io.echogram.cli.load.LabelOption;
import io.echogram.cli.load.TraceOptions;
import io.echogram.ingest.collector.JobStatus;
import io.echogram.ingest.collector.Launch;
import io.echogram.ingest.collector.Share;
import io.echogram.ingest.job.CollectorSettings;
import io.echogram.ingest.job.JobCommand;
import io.echogram.ingest.preload.Child;
import io.echogram.ingest.preload.LibraryCache;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/** A real MPI job, whose ranks the collector records in a folder. */
final class WatchedJob implements Watched {
  private final JobCommand command;
  private final String run;
  private final Map<String, String> labels;
  private final TraceOptions options;

  WatchedJob(
      List<String> words,
      String run,
      Path folder,
      CollectorSettings settings,
      boolean check,
      Map<String, String> labels,
      TraceOptions options) {
    this.run = run;
    this.labels = labels;
    this.options = options;
    command = JobCommand.prepare(words, folder, settings, check, LibraryCache.userFolder());
  }

  @Override
  public String noun() {
    return "job";
  }

  @Override
  public Path trace() {
    return command.folder().path();
  }

  @Override
  public Child start(String ifFailing) {
    command.create();
    command.boundBy(run);
    LabelOption.keep(labels, trace());
    return command.start(ifFailing);
  }

  @Override
  public boolean feed(String run, Child child, Feeder feeder) {
    // The followers of the nodes have their launches.
    Function<Launch, Optional<Share>> shares =
        launch -> Optional.of(Share.ALL).filter(all -> !ThisNode.isFollowed(launch));
    return new LaunchFollower(trace(), shares, run, options, child::hasEnded, () -> true)
            .follow(feeder)
        > 0;
  }

  @Override
  public void noteEnd(JobStatus.End why) {
    JobStatus.of(command.folder()).noteEnd(why);
  }

  @Override
  public String conclude() {
    return command.conclude();
  }
}
