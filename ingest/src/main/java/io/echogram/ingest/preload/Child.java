package io.echogram.ingest.preload;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;

/** A user's command, which the {@link Supervisor} runs. Only {@link #stop} ever ends it. */
public final class Child {
  /**
   * How it ended.
   *
   * @param status as a shell would give it
   * @param interrupted whether it failed after a signal to Echogram, or after {@link #stop}
   * @param outlived whether processes that it had started are still running
   */
  public record Ending(int status, boolean interrupted, boolean outlived) {
    private static final int SIGNALLED = 128;
    private static final int ABORTED = SIGNALLED + 6;
    private static final Map<Integer, String> SIGNALS =
        Map.of(1, "SIGHUP", 2, "SIGINT", 8, "SIGFPE", 9, "SIGKILL", 11, "SIGSEGV", 15, "SIGTERM");

    /** Completes "the simulation ..." or "the job ...". */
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

  private final List<String> command;
  private final Map<String, String> environment;
  private final Consumer<Ending> last;
  private final CompletableFuture<Ending> ending = new CompletableFuture<>();
  private final CompletableFuture<Void> stop = new CompletableFuture<>();

  /**
   * @param environment what to add to the user's
   * @param last done when it has ended, before anyone else learns of that
   */
  public Child(List<String> command, Map<String, String> environment, Consumer<Ending> last) {
    this.command = command;
    this.environment = environment;
    this.last = last;
  }

  /**
   * Starts it, and gives its process unless that is gone already.
   *
   * @see Supervisor#start
   */
  public Optional<ProcessHandle> start(String statusFile, String ifFailing) {
    Supervisor supervisor = Supervisor.get();
    Optional<ProcessHandle> process =
        ProcessHandle.of(supervisor.start(command, environment, statusFile, ifFailing));
    ProcessTree tree = new ProcessTree(process.stream().toList());
    Thread keeper = new Thread(() -> keep(supervisor, tree), "echogram-child");
    keeper.setDaemon(true);
    keeper.start();
    return process;
  }

  /** Begins to end it, with every process that it has started. Any thread may call it. */
  public void stop() {
    stop.complete(null);
  }

  public boolean hasEnded() {
    return ending.isDone();
  }

  public Ending await() {
    return ending.join();
  }

  private void keep(Supervisor supervisor, ProcessTree tree) {
    CompletableFuture<Object> over = CompletableFuture.anyOf(supervisor.ended(), stop);
    long pause = FIRST_SURVEY_MILLIS;
    while (!over.isDone()) {
      tree.survey();
      over.copy().completeOnTimeout(tree, pause, TimeUnit.MILLISECONDS).join();
      pause = Math.min(RAREST_SURVEY_MILLIS, pause * 3 / 2);
    }
    if (stop.isDone()) {
      tree.end();
    }
    int status = supervisor.ended().join();
    // A launcher that fails can be gone a moment before its ranks have written their last.
    boolean outlived = status != 0 && !tree.awaitEnd();
    Ending how =
        new Ending(
            status, status != 0 && (stop.isDone() || supervisor.interrupted().isDone()), outlived);
    try {
      last.accept(how);
    } finally {
      ending.complete(how);
    }
  }
}
