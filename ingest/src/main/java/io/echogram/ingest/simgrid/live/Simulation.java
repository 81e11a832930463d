package io.echogram.ingest.simgrid.live;

import static java.nio.file.StandardOpenOption.TRUNCATE_EXISTING;

import io.echogram.ingest.follow.FollowedFile;
import io.echogram.ingest.preload.Child;
import io.echogram.ingest.preload.CollectorSources;
import io.echogram.ingest.trace.TraceSink;
import io.echogram.schemas.anomaly.LiveAnomalies;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;

/** A simulation's process, and the trace it writes. */
public final class Simulation {
  private final LiveCommand command;
  private final FollowedFile trace;
  private final Child child;
  private volatile boolean endingIsInTrace;

  public Simulation(LiveCommand command, boolean check) {
    this.command = command;
    trace = new FollowedFile(command.trace());
    child =
        new Child(
            command.command(),
            check ? Map.of(CollectorSources.CHECK_VARIABLE, "1") : Map.of(),
            this::end);
  }

  public Child child() {
    return child;
  }

  /**
   * An old trace is emptied first, or it would be read.
   *
   * @param ifFailing what it means for the user if Echogram fails from now on
   */
  public void start(String ifFailing) {
    prepareFile(command.trace());
    child.start("", ifFailing);
  }

  /** The trace, from its start until the simulation has ended. */
  public InputStream trace() {
    return new FilterInputStream(trace) {
      @Override
      public int read(byte[] into, int offset, int length) throws IOException {
        int count = in.read(into, offset, length);
        if (count < 0) {
          // A FIFO ends a moment before its writer does.
          child.await();
        }
        return count;
      }
    };
  }

  /** Counts an anomaly if it has ended badly, and the trace could not be made to say so. */
  public void report(TraceSink sink) {
    if (child.hasEnded() && !endingIsInTrace && isBad(child.await())) {
      sink.anomaly(
          child.await().interrupted()
              ? LiveAnomalies.SIMULATION_INTERRUPTED
              : LiveAnomalies.SIMULATION_FAILED,
          words(child.await()));
    }
  }

  private void end(Child.Ending how) {
    if (isBad(how) && !how.outlived() && Files.isRegularFile(command.trace())) {
      // So that a replay knows it too. A line that is cut off must stay so.
      try (RandomAccessFile file = new RandomAccessFile(command.trace().toFile(), "rw")) {
        file.seek(Math.max(0, file.length() - 1));
        if (file.read() == '\n') {
          file.writeBytes(
              "#@ " + (how.interrupted() ? "interrupted" : "failed") + " \"" + words(how) + "\"\n");
          endingIsInTrace = true;
        }
      } catch (IOException e) {
        endingIsInTrace = false;
      }
    }
    trace.finish();
  }

  private static boolean isBad(Child.Ending how) {
    return how.interrupted() || how.status() != 0;
  }

  private static String words(Child.Ending how) {
    return "the simulation " + how.words();
  }

  private static void prepareFile(Path file) {
    try {
      Path folder = file.getParent();
      if (folder != null && !Files.isDirectory(folder)) {
        Files.createDirectories(folder);
      }
      if (Files.isRegularFile(file) || Files.isDirectory(file)) {
        Files.newOutputStream(file, TRUNCATE_EXISTING).close();
      }
    } catch (IOException e) {
      throw new IllegalStateException("cannot write the trace " + file, e);
    }
  }
}
