package io.echogram.analysis.run;

import org.jspecify.annotations.Nullable;

/**
 * Lets whoever runs a query end it. Long work passes a checkpoint now and then, which may throw.
 */
public final class Checkpoints {
  private static final ThreadLocal<Runnable> GUARD = ThreadLocal.withInitial(() -> () -> {});

  private Checkpoints() {}

  /** Has a guard run at each checkpoint of this thread, until it is replaced. */
  public static void guard(@Nullable Runnable guard) {
    if (guard == null) {
      GUARD.remove();
    } else {
      GUARD.set(guard);
    }
  }

  public static void pass() {
    GUARD.get().run();
  }
}
