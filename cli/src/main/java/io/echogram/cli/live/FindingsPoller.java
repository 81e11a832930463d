package io.echogram.cli.live;

import io.echogram.analysis.check.Finding;
import io.echogram.analysis.check.FindingKind;
import io.echogram.analysis.check.Findings;
import io.echogram.analysis.measure.TooLargeException;
import io.echogram.analysis.run.NoSuchRunException;
import io.echogram.analysis.run.RunView;
import io.echogram.processor.store.Runs;
import io.echogram.processor.store.UnavailableException;
import io.echogram.schemas.avro.SourceState;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;

/** Looks at the findings of a checked run while it goes on, and tells each new error once. */
public final class FindingsPoller implements AutoCloseable {
  private static final long LEAST_PAUSE_NANOS = TimeUnit.MILLISECONDS.toNanos(500);

  /** The job has the processors for at least so many times as long as a look takes. */
  private static final int PAUSE_TIMES = 20;

  private final Runs runs;
  private final String run;
  private final Consumer<Finding> listener;
  private final Set<List<Object>> told = new HashSet<>();
  private volatile boolean closed;

  /**
   * @param whileBusy whether to look while events keep coming, which a deadlock does not need
   */
  public FindingsPoller(Runs runs, String run, boolean whileBusy, Consumer<Finding> listener) {
    this.runs = runs;
    this.run = run;
    this.listener = listener;
    Thread thread = new Thread(() -> keepLooking(whileBusy), "echogram-findings");
    thread.setDaemon(true);
    thread.start();
  }

  /** Tells what it has not told yet. */
  public synchronized void look(RunView view) {
    for (Finding finding : Findings.of(view)) {
      if ((finding.isError()
              || finding.kind() == FindingKind.STALLED
              || finding.kind() == FindingKind.HANDLE_LEAK)
          && told.add(List.of(finding.kind(), finding.places()))) {
        listener.accept(finding);
      }
    }
  }

  @Override
  public void close() {
    closed = true;
  }

  private void keepLooking(boolean whileBusy) {
    long due = System.nanoTime();
    long events = -1;
    long lookedAt = -1;
    while (!closed) {
      LockSupport.parkNanos(LEAST_PAUSE_NANOS);
      try {
        RunView view = runs.open(run);
        boolean still = view.state().getEvents() == events;
        events = view.state().getEvents();
        long heard =
            view.state().getSources().stream().mapToLong(SourceState::getHeardMs).max().orElse(0);
        long start = System.nanoTime();
        if (heard != lookedAt
            && (still ? heard > view.state().getUpdatedMs() : whileBusy && start - due >= 0)) {
          lookedAt = heard;
          look(view);
          due = System.nanoTime() + PAUSE_TIMES * (System.nanoTime() - start);
        }
      } catch (NoSuchRunException | UnavailableException | TooLargeException notYet) {
        // The findings at the end say what cannot be told.
      }
    }
  }
}
