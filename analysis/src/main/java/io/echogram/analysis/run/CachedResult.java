package io.echogram.analysis.run;

import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** What is worked out once, by the first who asks. Those who wait for it can still be stopped. */
final class CachedResult {
  private static final long PATIENCE_MILLIS = 50;

  private final AtomicReference<@Nullable CompletableFuture<Optional<Object>>> attempt =
      new AtomicReference<>();

  Object get(Supplier<Object> work) {
    Optional<Object> result = Optional.empty();
    while (result.isEmpty()) {
      CompletableFuture<Optional<Object>> own = new CompletableFuture<>();
      CompletableFuture<Optional<Object>> other = attempt.compareAndExchange(null, own);
      result = other == null ? make(own, work) : await(other);
    }
    return result.get();
  }

  /** If it fails, as when its client leaves, the next who asks tries again. */
  private Optional<Object> make(CompletableFuture<Optional<Object>> own, Supplier<Object> work) {
    Optional<Object> result = Optional.empty();
    try {
      result = Optional.of(work.get());
      return result;
    } finally {
      if (result.isEmpty()) {
        attempt.set(null);
      }
      own.complete(result);
    }
  }

  private static Optional<Object> await(CompletableFuture<Optional<Object>> other) {
    try {
      return other.get(PATIENCE_MILLIS, TimeUnit.MILLISECONDS);
    } catch (TimeoutException | ExecutionException e) {
      Checkpoints.pass();
      return Optional.empty();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new CancellationException("the server is stopping");
    }
  }
}
