package io.echogram.server.monitor;

import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import org.slf4j.LoggerFactory;

/**
 * A costly value that many ask for. However often they do, working it out takes at most a tenth of
 * one thread, and however long that takes, nobody waits longer than the patience.
 */
final class Paced<T> {
  private static final int REST_PER_WORK = 9;

  private final Supplier<T> work;
  private final Duration patience;
  private final LongSupplier nanoClock;
  private CompletableFuture<Void> working = CompletableFuture.completedFuture(null);
  private volatile Optional<T> latest = Optional.empty();
  private volatile long restUntil;

  Paced(Supplier<T> work, Duration patience, LongSupplier nanoClock) {
    this.work = work;
    this.patience = patience;
    this.nanoClock = nanoClock;
    restUntil = nanoClock.getAsLong();
  }

  /** The latest value; empty if there is none yet, or the latest attempt failed. */
  Optional<T> get() {
    refreshIfDue().copy().completeOnTimeout(null, patience.toNanos(), TimeUnit.NANOSECONDS).join();
    return latest;
  }

  private synchronized CompletableFuture<Void> refreshIfDue() {
    if (working.isDone() && nanoClock.getAsLong() - restUntil >= 0) {
      working = CompletableFuture.runAsync(this::refresh, Paced::onOwnThread);
    }
    return working;
  }

  private void refresh() {
    long start = nanoClock.getAsLong();
    try {
      latest = Optional.of(work.get());
      long end = nanoClock.getAsLong();
      restUntil = end + REST_PER_WORK * (end - start);
    } catch (RuntimeException e) {
      LoggerFactory.getLogger(Paced.class).info("no figures of runs for /metrics", e);
      latest = Optional.empty();
    }
  }

  private static void onOwnThread(Runnable task) {
    Thread thread = new Thread(task, "echogram-metrics");
    thread.setDaemon(true);
    thread.start();
  }
}
