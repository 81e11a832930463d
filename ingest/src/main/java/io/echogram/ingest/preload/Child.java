package io.echogram.ingest.preload;

import io.echogram.schemas.BadInputException;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A user's command, run on this process's own standard streams. */
public final class Child {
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

  /** The launcher changes the plain locale for Java's sake, and says here what LC_ALL was. */
  private static final @Nullable String LOCALE = System.getProperty("echogram.locale");

  private final List<String> command;
  private final Map<String, String> environment;
  private final Consumer<Ending> last;
  private final CompletableFuture<Ending> ending = new CompletableFuture<>();
  private final CompletableFuture<Void> stop = new CompletableFuture<>();

  /**
   * @param environment what to add to this process's
   * @param last done when it has ended, before anyone else learns of that
   */
  public Child(List<String> command, Map<String, String> environment, Consumer<Ending> last) {
    this.command = command;
    this.environment = environment;
    this.last = last;
  }

  /** Starts it, unless it was stopped. */
  public void start() {
    if (stop.isDone()) {
      end(new Ending(0, true));
      return;
    }
    ProcessBuilder builder = new ProcessBuilder(command).inheritIO();
    if (LOCALE != null) {
      builder.environment().compute("LC_ALL", (name, ours) -> LOCALE.isEmpty() ? null : LOCALE);
    }
    builder.environment().putAll(environment);
    Process process;
    try {
      process = builder.start();
    } catch (IOException e) {
      throw new BadInputException(String.valueOf(e.getMessage()), e);
    }
    ProcessTree tree = new ProcessTree(process.toHandle());
    Runtime.getRuntime().addShutdownHook(new Thread(() -> killUnlessEnded(tree)));
    Thread keeper = new Thread(() -> keep(process, tree), "echogram-child");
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

  /** Waits until it has ended, and all its processes too if it failed. */
  public Ending await() {
    return ending.join();
  }

  private void keep(Process process, ProcessTree tree) {
    CompletableFuture<Object> over = CompletableFuture.anyOf(process.onExit(), stop);
    long pause = FIRST_SURVEY_MILLIS;
    while (!over.isDone()) {
      tree.survey();
      over.copy().completeOnTimeout(process, pause, TimeUnit.MILLISECONDS).join();
      pause = Math.min(RAREST_SURVEY_MILLIS, pause * 3 / 2);
    }
    boolean finished = !process.isAlive() && process.exitValue() == 0;
    if (!finished) {
      // If only the launcher was killed, the program is still running.
      tree.end();
    }
    end(new Ending(process.onExit().join().exitValue(), !finished && stop.isDone()));
  }

  private void end(Ending how) {
    try {
      last.accept(how);
    } finally {
      ending.complete(how);
    }
  }

  private void killUnlessEnded(ProcessTree tree) {
    if (!hasEnded()) {
      tree.kill();
    }
  }
}
