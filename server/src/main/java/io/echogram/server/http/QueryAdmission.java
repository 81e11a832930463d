package io.echogram.server.http;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import io.echogram.analysis.run.Checkpoints;
import io.echogram.processor.store.UnavailableException;
import java.io.IOException;
import java.util.concurrent.CancellationException;
import java.util.concurrent.Semaphore;
import java.util.function.BooleanSupplier;

/**
 * Limits how many queries run at once. Every query begins among the quick ones. One that takes
 * longer must find room among the slow, or else begins again when there is: so the cheap never wait
 * for the costly.
 */
final class QueryAdmission {
  interface Work<T> {
    T run() throws IOException;
  }

  /** Unwinds a query. */
  private static final class Overdue extends RuntimeException {
    private static final long serialVersionUID = 1;

    Overdue() {
      super(null, null, false, false);
    }
  }

  private static final long QUICK_NANOS = MILLISECONDS.toNanos(250);
  private static final long LOOK_NANOS = MILLISECONDS.toNanos(50);
  private static final long PATIENCE_NANOS = SECONDS.toNanos(30);

  private final Semaphore quick;
  private final Semaphore slow;

  /** Each query may need tens of megabytes of heap. */
  QueryAdmission(int atOnce) {
    quick = new Semaphore(atOnce, true);
    slow = new Semaphore(atOnce, true);
  }

  /**
   * @param gone whether the client has left, which ends the work with a {@link
   *     CancellationException}
   */
  <T> T run(BooleanSupplier gone, Work<T> work) throws IOException, InterruptedException {
    try {
      return new Slot(quick, gone).run(work);
    } catch (Overdue e) {
      return new Slot(slow, gone).run(work);
    }
  }

  private final class Slot {
    private final BooleanSupplier gone;
    private Semaphore lane;
    private long began;
    private long looked;

    Slot(Semaphore lane, BooleanSupplier gone) {
      this.lane = lane;
      this.gone = gone;
    }

    <T> T run(Work<T> work) throws IOException, InterruptedException {
      for (long asked = System.nanoTime(); !lane.tryAcquire(LOOK_NANOS, NANOSECONDS); ) {
        requireClient();
        if (System.nanoTime() - asked > PATIENCE_NANOS) {
          throw new UnavailableException("the server is busy with other queries");
        }
      }
      began = System.nanoTime();
      looked = began;
      Checkpoints.guard(this::look);
      try {
        return work.run();
      } finally {
        Checkpoints.guard(null);
        lane.release();
      }
    }

    private void look() {
      long now = System.nanoTime();
      if (now - looked < LOOK_NANOS) {
        return;
      }
      looked = now;
      requireClient();
      if (lane.equals(quick) && now - began > QUICK_NANOS) {
        if (slow.hasQueuedThreads() || !slow.tryAcquire()) {
          throw new Overdue();
        }
        quick.release();
        lane = slow;
      }
    }

    private void requireClient() {
      if (gone.getAsBoolean()) {
        throw new CancellationException("the client has left");
      }
    }
  }
}
