package io.echogram.cli.live;

import io.echogram.cli.load.Trace;
import io.echogram.cli.load.TraceOptions;
import io.echogram.ingest.collector.Folder;
import io.echogram.ingest.collector.FolderReader;
import io.echogram.ingest.collector.JobStatus;
import io.echogram.ingest.collector.Launch;
import io.echogram.ingest.collector.Share;
import io.echogram.ingest.follow.FollowedFile;
import io.echogram.ingest.simgrid.platform.PlatformFiles;
import io.echogram.schemas.BadInputException;
import io.echogram.server.report.Words;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** Opens a trace that another program is writing. */
public final class Following {
  private static final int HEAD_BYTES = 64 << 10;

  private Following() {}

  /** Waits until the trace has begun. From now on, Ctrl-C ends the trace and not the process. */
  public static Trace open(Path path, @Nullable Duration idleTimeout, TraceOptions options) {
    FollowedFile file = new FollowedFile(path, idleTimeout);
    var unused = Interruption.listen().thenRun(file::breakOff);
    System.err.println(
        Words.plain(
            (Files.exists(path) ? "Following " : "Waiting for ")
                + path
                + ". Ctrl-C ends the run."));
    InputStream input = new BufferedInputStream(file);
    try {
      awaitHead(input);
    } catch (IOException e) {
      throw new BadInputException(String.valueOf(e.getMessage()), e);
    }
    if (!file.hasAppeared()) {
      throw new BadInputException(path + ": the file did not appear");
    }
    return Trace.live(path, input, options, PlatformFiles.besideTrace(path));
  }

  /**
   * Feeds each launch of a collector's folder that has ranks of the share, until the job has ended.
   * From now on, Ctrl-C ends the runs and not the process.
   */
  public static void launches(
      Path path,
      Share share,
      String run,
      @Nullable Duration idleTimeout,
      TraceOptions options,
      Feeder feeder) {
    CompletableFuture<Integer> interrupted = Interruption.listen();
    System.err.println(
        Words.plain(
            (Launch.in(path).isEmpty() ? "Waiting for " : "Following ")
                + path
                + ". Ctrl-C ends the run."));
    JobStatus job = JobStatus.of(new Folder(path));
    BooleanSupplier idle =
        idleTimeout == null ? () -> false : new Idleness(path, idleTimeout)::isIdle;
    BooleanSupplier over = () -> interrupted.isDone() || idle.getAsBoolean() || job.hasEnded();
    if (new LaunchFollower(path, launch -> Optional.of(share), run, options, over, job::mayGoOn)
            .follow(feeder)
        == 0) {
      throw new BadInputException(
          path
              + ": no rank"
              + (share.node() == null ? "" : " of the node " + share.node())
              + " has begun");
    }
  }

  /**
   * Feeds the ranks that run where this process does, of which there may be none. A batch system
   * sends its signals to a job and its followers alike, so this goes on for as long as the ranks
   * do.
   */
  public static void thisNode(Path path, String run, TraceOptions options, Feeder feeder) {
    AtomicBoolean signalled = new AtomicBoolean();
    Interruption.onEach(() -> signalled.set(true));
    JobStatus job = JobStatus.of(new Folder(path));
    BooleanSupplier over =
        () ->
            job.hasEnded()
                || (signalled.get()
                    && Launch.in(path).stream()
                        .map(Launch::folder)
                        .noneMatch(FolderReader::isAlive));
    new LaunchFollower(path, ThisNode::share, run, options, over, job::mayGoOn).follow(feeder);
  }

  /** Tells when nothing has been written to a folder for some time. */
  private static final class Idleness {
    private final Path folder;
    private final Duration timeout;
    private long bytes = -1;
    private long grewAt;

    Idleness(Path folder, Duration timeout) {
      this.folder = folder;
      this.timeout = timeout;
    }

    synchronized boolean isIdle() {
      long now = Launch.in(folder).stream().mapToLong(each -> each.folder().recordedBytes()).sum();
      grewAt = now == bytes ? grewAt : System.nanoTime();
      bytes = now;
      return System.nanoTime() - grewAt > timeout.toNanos();
    }
  }

  /** SimGrid names its platform in the second line, and a replay would find it there. */
  private static void awaitHead(InputStream input) throws IOException {
    input.mark(HEAD_BYTES);
    for (int count = 0, lines = 0, next = 0;
        count < HEAD_BYTES && lines < 2 && next >= 0;
        count++) {
      next = input.read();
      if (next == '{') {
        break;
      }
      lines += next == '\n' || next == '\r' ? 1 : 0;
    }
    input.reset();
  }
}
