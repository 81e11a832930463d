package io.echogram.cli.live;

import io.echogram.cli.load.LabelOption;
import io.echogram.cli.load.Trace;
import io.echogram.cli.load.TraceOptions;
import io.echogram.ingest.collector.Share;
import io.echogram.ingest.job.JobCommand;
import io.echogram.ingest.preload.Child;
import io.echogram.ingest.preload.LibraryCache;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** A real MPI job, whose ranks the collector records in a folder. */
final class WatchedJob implements Watched {
  private final JobCommand command;
  private final Child child;
  private final Map<String, String> labels;
  private final Trace trace;

  WatchedJob(
      List<String> words,
      String run,
      Path folder,
      long limit,
      boolean check,
      Map<String, String> labels,
      TraceOptions options) {
    this.labels = labels;
    command = JobCommand.prepare(words, folder, limit, check, LibraryCache.userFolder());
    child = new Child(command.command(), command.environment(), ending -> {});
    trace = Trace.following(command.folder(), Share.ALL, run, child::hasEnded, false, options);
  }

  @Override
  public String noun() {
    return "job";
  }

  @Override
  public Child child() {
    return child;
  }

  @Override
  public Trace trace() {
    return trace;
  }

  @Override
  public void start() {
    command.create();
    LabelOption.keep(labels, command.folder().path());
    child.start();
  }

  @Override
  public String conclude() {
    return command.conclude();
  }
}
