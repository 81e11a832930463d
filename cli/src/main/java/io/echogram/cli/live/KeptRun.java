package io.echogram.cli.live;

import io.echogram.analysis.run.RunView;
import io.echogram.cli.load.FileBatchSink;
import io.echogram.cli.load.Trace;
import io.echogram.cli.load.TraceOptions;
import io.echogram.ingest.collector.Folder;
import io.echogram.ingest.collector.Segments;
import io.echogram.ingest.collector.Share;
import io.echogram.processor.file.FileHost;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;

/**
 * What {@code record --keep} leaves of a launch whose records no longer fit: the run as it has been
 * processed while the job went on, with all its totals and its latest detail.
 */
public final class KeptRun {
  private static final String FILE = "kept.run";
  private static final long TRIM_SECONDS = 2;

  /** Saving takes at most one part in so many of the time. */
  private static final int REST_PER_SAVE = 50;

  private final FileHost host = new FileHost();
  private final String run;
  private final Folder folder;
  private final long keepBytes;
  private long saveAt = System.nanoTime();

  private KeptRun(String run, Folder folder, long keepBytes) {
    this.run = run;
    this.folder = folder;
    this.keepBytes = keepBytes;
  }

  /** Follows a job's launches until it has ended. */
  public static void follow(Folder job, String run, long keepBytes, BooleanSupplier over) {
    new LaunchFollower(
            job.path(), launch -> Optional.of(Share.ALL), run, new TraceOptions(), over, () -> true)
        .follow(
            (name, trace) ->
                new KeptRun(name, trace.launch().orElseThrow().folder(), keepBytes).read(trace));
  }

  /** Empty if the trace is not a launch that has one. */
  public static Optional<RunView> of(Trace trace) {
    return trace
        .launch()
        .map(launch -> launch.folder().path().resolve(FILE))
        .filter(Files::exists)
        .map(FileHost::load);
  }

  private void read(Trace trace) {
    long[] trimAt = {System.nanoTime()};
    try (host) {
      Watch.publish(
          run,
          trace,
          new FileBatchSink(host)
              .after(
                  batches -> {
                    if (System.nanoTime() - trimAt[0] > 0) {
                      trim(System.nanoTime() - saveAt > 0);
                      trimAt[0] = System.nanoTime() + TimeUnit.SECONDS.toNanos(TRIM_SECONDS);
                    }
                  }));
      trim(true);
    }
  }

  /** The run is saved now and then, since this process may be killed with the job. */
  private void trim(boolean save) {
    // Without topics, the pages can have twice the room that a server gives them.
    host.trim(run, 2 * keepBytes);
    if (save && Segments.areDropped(folder)) {
      long start = System.nanoTime();
      try {
        host.save(folder.path().resolve(FILE));
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
      saveAt = System.nanoTime() + REST_PER_SAVE * (System.nanoTime() - start);
    }
  }
}
