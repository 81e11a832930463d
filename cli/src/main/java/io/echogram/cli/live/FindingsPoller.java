package io.echogram.cli.live;

import io.echogram.analysis.check.Finding;
import io.echogram.analysis.check.FindingKind;
import io.echogram.analysis.check.Findings;
import io.echogram.analysis.check.Incidents;
import io.echogram.analysis.measure.TooLargeException;
import io.echogram.analysis.run.NoSuchRunException;
import io.echogram.analysis.run.RunView;
import io.echogram.processor.store.Runs;
import io.echogram.processor.store.UnavailableException;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;

/** Looks at a run while it goes on, and tells each incident as it begins, and each error once. */
public final class FindingsPoller implements AutoCloseable {
  private static final long LEAST_PAUSE_NANOS = TimeUnit.MILLISECONDS.toNanos(500);

  /** A look at the incidents is cheap, so a slow one only says that the machine is busy. */
  private static final long LONGEST_PAUSE_NANOS = TimeUnit.SECONDS.toNanos(2);

  /** The job has the processors for at least so many times as long as a look takes. */
  private static final int PAUSE_TIMES = 20;

  private final Runs runs;
  private final String run;
  private final Consumer<Finding> listener;
  private final Set<List<Object>> told = new HashSet<>();
  private Set<List<Object>> ongoing = Set.of();
  private volatile boolean closed;

  /**
   * @param errors whether to look for errors other than a deadlock too, which costs more
   */
  public FindingsPoller(Runs runs, String run, boolean errors, Consumer<Finding> listener) {
    this.runs = runs;
    this.run = run;
    this.listener = listener;
    Thread thread = new Thread(() -> keepLooking(errors), "echogram-findings");
    thread.setDaemon(true);
    thread.start();
  }

  /** Tells the errors that it has not told yet. */
  public synchronized void look(RunView view) {
    Findings.of(view).stream()
        .filter(finding -> finding.isError() || finding.kind() == FindingKind.HANDLE_LEAK)
        .forEach(this::tellOnce);
  }

  @Override
  public void close() {
    closed = true;
  }

  private void keepLooking(boolean errors) {
    for (long pause = LEAST_PAUSE_NANOS; !closed; ) {
      LockSupport.parkNanos(pause);
      long start = System.nanoTime();
      try {
        RunView view = runs.open(run);
        lookForIncidents(view);
        if (errors) {
          look(view);
        }
      } catch (NoSuchRunException | UnavailableException | TooLargeException notYet) {
        // The findings at the end say what cannot be told.
      }
      long rest = PAUSE_TIMES * (System.nanoTime() - start);
      pause = Math.max(LEAST_PAUSE_NANOS, Math.min(errors ? rest : LONGEST_PAUSE_NANOS, rest));
    }
  }

  private synchronized void lookForIncidents(RunView view) {
    Set<List<Object>> now = new HashSet<>();
    for (Finding finding : Incidents.ongoing(view)) {
      List<Object> key = List.of(finding.kind(), String.valueOf(finding.rank()));
      if (finding.isError()) {
        tellOnce(finding);
      } else if (now.add(key) && !ongoing.contains(key)) {
        listener.accept(finding);
      }
    }
    ongoing = now;
  }

  private void tellOnce(Finding finding) {
    if (told.add(List.of(finding.kind(), finding.places()))) {
      listener.accept(finding);
    }
  }
}
