package io.echogram.cli.broker;

import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import io.echogram.ingest.preload.Supervisor;
import io.echogram.server.report.Words;
import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import org.apache.kafka.common.utils.internals.Exit;
import org.jspecify.annotations.Nullable;

/**
 * Ends the process with one line and status 3 when the disk fills up or the embedded broker gives
 * up. Left alone, the broker halts the process without a word, or loses a thread and hangs.
 */
public final class FatalErrors {
  /** Stopping while this much is free usually leaves the room to close everything cleanly. */
  private static final int RESERVE_BYTES = 8 << 20;

  private static final int STATUS = 3;
  private static final int CLOSING_SECONDS = 15;

  private record Watched(Path folder, String remedy) {}

  private static final AtomicBoolean STOPPING = new AtomicBoolean();
  private static volatile @Nullable Watched watched;

  private FatalErrors() {}

  /**
   * Watches the folder that this process fills, from now on.
   *
   * @param remedy what the user can do about a full disk
   */
  public static synchronized void watch(Path folder, String remedy) {
    boolean first = watched == null;
    watched = new Watched(folder, remedy);
    stopIfFull();
    if (first) {
      Exit.Procedure explain =
          (status, message) -> {
            stopIfUnwritable();
            stop("the embedded broker has failed; --verbose shows why");
          };
      Exit.setHaltProcedure(explain);
      Exit.setExitProcedure(explain);
      daemon(
          () -> {
            while (true) {
              LockSupport.parkNanos(MILLISECONDS.toNanos(100));
              stopIfFull();
            }
          });
    }
  }

  /** For after any failure: does not return if the disk is the cause, or a stop is under way. */
  public static void stopIfUnwritable() {
    stopIfFull();
    Watched now = watched;
    if (now != null && Files.isDirectory(now.folder())) {
      // A quota shows in no figure of the file system, only in a write.
      try (OutputStream probe =
          Files.newOutputStream(Files.createTempFile(now.folder(), "probe", ""), DELETE_ON_CLOSE)) {
        probe.write(new byte[RESERVE_BYTES / 8]);
      } catch (IOException e) {
        stop("cannot write to " + now.folder() + " (" + e.getMessage() + "): " + now.remedy());
      }
    }
    while (STOPPING.get()) {
      LockSupport.park();
    }
  }

  private static void stopIfFull() {
    Watched now = watched;
    if (now != null) {
      File folder = now.folder().toFile();
      if (folder.getUsableSpace() < RESERVE_BYTES && folder.getTotalSpace() > 0) {
        stop("no space left on the disk of " + folder + ", which is full: " + now.remedy());
      }
    }
  }

  /** Never returns. Shutdown hooks get some time, though a failed broker can block them. */
  private static void stop(String why) {
    if (STOPPING.compareAndSet(false, true)) {
      Supervisor.sayFailure(Words.plain(why), false);
      daemon(() -> System.exit(STATUS));
      long deadline = System.nanoTime() + SECONDS.toNanos(CLOSING_SECONDS);
      while (System.nanoTime() < deadline) {
        LockSupport.parkNanos(deadline - System.nanoTime());
      }
      Runtime.getRuntime().halt(STATUS);
    }
    while (true) {
      LockSupport.park();
    }
  }

  private static void daemon(Runnable task) {
    Thread thread = new Thread(task, "echogram-breakdown");
    thread.setDaemon(true);
    thread.start();
  }
}
