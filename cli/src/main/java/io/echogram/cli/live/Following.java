package io.echogram.cli.live;

import io.echogram.cli.load.Trace;
import io.echogram.cli.load.TraceOptions;
import io.echogram.ingest.collector.Folder;
import io.echogram.ingest.collector.FolderReader;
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
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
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
   * Waits until a rank of the share has begun. From now on, Ctrl-C ends the run and not the
   * process.
   */
  public static Trace open(
      Folder folder,
      Share share,
      String run,
      @Nullable Duration idleTimeout,
      TraceOptions options) {
    CompletableFuture<Integer> interrupted = Interruption.listen();
    System.err.println(
        Words.plain(
            (folder.hasRanks() ? "Following " : "Waiting for ")
                + folder.path()
                + ". Ctrl-C ends the run."));
    long[] bytes = {-1};
    long[] grewAt = {0};
    BooleanSupplier over =
        () -> {
          long now = idleTimeout == null ? 0 : folder.recordedBytes();
          grewAt[0] = now == bytes[0] ? grewAt[0] : System.nanoTime();
          bytes[0] = now;
          return interrupted.isDone()
              || (idleTimeout != null && System.nanoTime() - grewAt[0] > idleTimeout.toNanos());
        };
    FolderReader first = new FolderReader(folder, share, null);
    while (first.source().isEmpty()) {
      if (over.getAsBoolean()) {
        throw new BadInputException(
            folder.path()
                + ": no rank"
                + (share.node() == null ? "" : " of the node " + share.node())
                + " has begun");
      }
      LockSupport.parkNanos(Duration.ofMillis(100).toNanos());
    }
    return Trace.following(folder, share, run, over, true, options)
        .asSource(first.source().orElseThrow());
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
