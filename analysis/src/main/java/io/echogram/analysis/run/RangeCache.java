package io.echogram.analysis.run;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** As {@link RunView#once}, for results about a part of a run. Only the latest few are kept. */
public final class RangeCache {
  private static final int MOST_KEPT = 16;

  private final Map<List<Object>, CachedResult> latest = new LinkedHashMap<>(MOST_KEPT, 1, true);

  private RangeCache() {}

  /** The result for a query's range. That for the whole run is never dropped. */
  public static <T> T once(RunView run, Class<T> type, Query range, Function<RunView, T> work) {
    return range.rangeOnly().isWholeRun()
        ? run.once(type, work)
        : get(run, type, range.rangeOnly(), work);
  }

  static <T> T get(RunView run, Class<T> type, Object part, Function<RunView, T> work) {
    RangeCache cache = run.once(RangeCache.class, same -> new RangeCache());
    return type.cast(cache.entry(List.of(type, part)).get(() -> work.apply(run)));
  }

  private synchronized CachedResult entry(List<Object> key) {
    CachedResult entry = latest.computeIfAbsent(key, unknown -> new CachedResult());
    if (latest.size() > MOST_KEPT) {
      latest.remove(latest.keySet().iterator().next());
    }
    return entry;
  }
}
