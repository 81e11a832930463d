package io.echogram.ingest.simgrid.live;

import static java.nio.file.StandardOpenOption.TRUNCATE_EXISTING;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.echogram.ingest.follow.FollowedFile;
import io.echogram.ingest.preload.ProcessTree;
import io.echogram.ingest.trace.TraceSink;
import io.echogram.schemas.BadInputException;
import io.echogram.schemas.anomaly.LiveAnomalies;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.CompletableFuture;

/** A simulation's process, on this process's own standard streams, and the trace it writes. */
public final class Simulation {
  /**
   * How it ended.
   *
   * @param status as a shell would give it
   * @param interrupted whether {@link #stop} ended it
   */
  public record Ending(int status, boolean interrupted) {
    private static final int SIGNALLED = 128;
    private static final int ABORTED = SIGNALLED + 6;
    private static final Map<Integer, String> SIGNALS =
        Map.of(1, "SIGHUP", 2, "SIGINT", 8, "SIGFPE", 9, "SIGKILL", 11, "SIGSEGV", 15, "SIGTERM");

    /** Completes "the simulation ...". */
    public String words() {
      String signal = SIGNALS.get(status - SIGNALLED);
      if (interrupted) {
        return "was interrupted";
      } else if (status == ABORTED) {
        return "aborted, as on a deadlock or a fatal error (exit status " + status + ")";
      } else if (signal != null) {
        return "was killed by " + signal + " (exit status " + status + ")";
      }
      return status == 0 ? "finished" : "failed (exit status " + status + ")";
    }
  }

  /** A survey reads every process of the machine, so they become rare once the tree has grown. */
  private static final long FIRST_SURVEY_MILLIS = 50;

  private static final long RAREST_SURVEY_MILLIS = 2000;

  private final LiveCommand command;
  private final FollowedFile trace;
  private final CompletableFuture<Ending> ending = new CompletableFuture<>();
  private final CompletableFuture<Void> stop = new CompletableFuture<>();

  public Simulation(LiveCommand command) {
    this.command = command;
    trace = new FollowedFile(command.trace());
  }

  /** Starts it, unless it was stopped. An old trace is emptied first, or it would be read. */
  public void start() {
    if (stop.isDone()) {
      end(new Ending(0, true));
      return;
    }
    prepareFile(command.trace());
    Process process;
    try {
      process = new ProcessBuilder(command.command()).inheritIO().start();
    } catch (IOException e) {
      throw new BadInputException(String.valueOf(e.getMessage()), e);
    }
    ProcessTree tree = new ProcessTree(process.toHandle());
    Runtime.getRuntime().addShutdownHook(new Thread(() -> killUnlessEnded(tree)));
    Thread keeper = new Thread(() -> keep(process, tree), "echogram-simulation");
    keeper.setDaemon(true);
    keeper.start();
  }

  /** Begins to end it, with every process that it has started. Any thread may call it. */
  public void stop() {
    stop.complete(null);
  }

  public boolean hasEnded() {
    return ending.isDone();
  }

  /** Waits until a started simulation, and all its processes if it failed, have ended. */
  public Ending await() {
    return ending.join();
  }

  /** The trace, from its start until the simulation has ended. */
  public InputStream trace() {
    return new FilterInputStream(trace) {
      @Override
      public int read(byte[] into, int offset, int length) throws IOException {
        int count = in.read(into, offset, length);
        if (count < 0) {
          // A FIFO ends a moment before its writer does.
          await();
        }
        return count;
      }
    };
  }

  /** Counts an anomaly if it has ended badly. */
  public void report(TraceSink sink) {
    if (hasEnded() && (await().interrupted() || await().status() != 0)) {
      sink.anomaly(
          await().interrupted()
              ? LiveAnomalies.SIMULATION_INTERRUPTED
              : LiveAnomalies.SIMULATION_FAILED,
          "the simulation " + await().words());
    }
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
      throw new BadInputException("cannot write the trace " + file + ": " + e, e);
    }
  }

  private void keep(Process process, ProcessTree tree) {
    CompletableFuture<Object> over = CompletableFuture.anyOf(process.onExit(), stop);
    long pause = FIRST_SURVEY_MILLIS;
    while (!over.isDone()) {
      tree.survey();
      over.copy().completeOnTimeout(process, pause, MILLISECONDS).join();
      pause = Math.min(RAREST_SURVEY_MILLIS, pause * 3 / 2);
    }
    boolean finished = !process.isAlive() && process.exitValue() == 0;
    if (!finished) {
      // If only smpirun was killed, the simulator is still running.
      tree.end();
    }
    end(new Ending(process.onExit().join().exitValue(), !finished && stop.isDone()));
  }

  private void end(Ending how) {
    ending.complete(how);
    trace.finish();
  }

  private void killUnlessEnded(ProcessTree tree) {
    if (!hasEnded()) {
      tree.kill();
    }
  }
}
