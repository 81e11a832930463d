package io.echogram.analysis.run;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** What is worked out of one running run for all who ask. It outlives their views. */
public final class SharedResults {
  /** Some answers change with the time of day, and a large run changes all the time. */
  private static final long FRESH_NANOS = TimeUnit.SECONDS.toNanos(1);

  private static final int MOST_KEPT = 64;

  private static final class Entry {
    final Object version;
    final CachedResult result = new CachedResult();
    volatile @Nullable Long doneNanos;

    Entry(Object version) {
      this.version = version;
    }

    boolean isStale(long now) {
      Long done = doneNanos;
      return done != null && now - done > FRESH_NANOS;
    }
  }

  private final Map<Object, Entry> entries = new LinkedHashMap<>();
  private final Map<Class<?>, Object> lasting = new ConcurrentHashMap<>();

  /** Works a result out, unless another has just done so for the same version, or is doing so. */
  Object get(Object key, Object version, Supplier<Object> work) {
    Entry entry = entry(key, version);
    return entry.result.get(
        () -> {
          Object result = work.get();
          entry.doneNanos = System.nanoTime();
          return result;
        });
  }

  <T> T lasting(Class<T> type, Supplier<T> first) {
    return type.cast(lasting.computeIfAbsent(type, unknown -> first.get()));
  }

  private synchronized Entry entry(Object key, Object version) {
    long now = System.nanoTime();
    entries.values().removeIf(each -> each.isStale(now));
    if (entries.size() > MOST_KEPT) {
      entries.remove(entries.keySet().iterator().next());
    }
    return entries.compute(
        key,
        (same, known) ->
            known != null && known.version.equals(version) ? known : new Entry(version));
  }
}
