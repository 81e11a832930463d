package io.echogram.analysis.run;

import java.util.concurrent.CancellationException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** What is worked out once, by the first who asks. Those who wait for it can still be stopped. */
final class Worked {
  private static final long PATIENCE_MILLIS = 50;

  private final ReentrantLock lock = new ReentrantLock();
  private volatile @Nullable Object result;

  Object get(Supplier<Object> work) {
    Object known = result;
    while (known == null) {
      if (tryLock()) {
        try {
          known = result == null ? work.get() : result;
          result = known;
        } finally {
          lock.unlock();
        }
      } else {
        Checkpoints.pass();
      }
    }
    return known;
  }

  private boolean tryLock() {
    try {
      return lock.tryLock(PATIENCE_MILLIS, TimeUnit.MILLISECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new CancellationException("the server is stopping");
    }
  }
}
