package io.echogram.analysis.time;

import io.echogram.analysis.measure.time.Profile;
import io.echogram.analysis.run.Catalog;
import io.echogram.analysis.run.Query;
import io.echogram.analysis.run.RunView;
import io.echogram.analysis.run.Slice;
import io.echogram.schemas.Callers;
import io.echogram.schemas.Values;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The calls of one function, or the time outside all calls. Times are nanoseconds.
 *
 * @param rank NONE for the sum over all ranks
 * @param calls UNKNOWN if any of them was sampled, and not counted
 */
public record FunctionTime(
    int rank,
    String function,
    @Nullable String source,
    long calls,
    long inclusive,
    long exclusive) {
  /** What is told apart, beside the functions. */
  public enum By {
    RANK,
    FUNCTION,
    SOURCE,
    /** As RANK, with exclusive time where {@link Catalog#charged} puts it. */
    CHARGED
  }

  /** Shows those of the query's range and rank, by rank and then longest exclusive time first. */
  public static void forEach(RunView run, Query query, By by, Consumer<FunctionTime> visitor) {
    Catalog names = run.catalog();
    Map<Integer, Long> outside = new TreeMap<>();
    CallTree.outside(run, query)
        .forEach(
            (rank, time) -> outside.merge(by == By.FUNCTION ? Values.NONE : rank, time, Long::sum));
    SampleCounts samples = by == By.SOURCE ? SampleCounts.of(run, query) : null;
    Map<List<String>, FunctionTime> times = new HashMap<>();
    int[] current = {Values.NONE};
    run.slices(
        Profile.MEASURE,
        query,
        Slice.Filter.ALL,
        cells -> {
          for (int cell : cells.rows().order(Profile.RANK)) {
            int rank = by == By.FUNCTION ? Values.NONE : cells.rows().id(cell, Profile.RANK);
            if (rank != current[0]) {
              flush(times, outside, rank, visitor);
              current[0] = rank;
            }
            int site = cells.rows().id(cell, Profile.SITE);
            String function =
                by == By.CHARGED ? names.charged(site) : String.valueOf(names.function(site));
            if (function.equals(Callers.COMPUTING)) {
              outside.merge(rank, cells.get(cell, Profile.EXCLUSIVE), Long::sum);
              continue;
            }
            String source = samples == null ? null : samples.line(rank, site);
            times.merge(
                List.of(function, String.valueOf(source)),
                new FunctionTime(
                    rank,
                    function,
                    source,
                    names.isSampled(site) ? Values.UNKNOWN : cells.get(cell, Profile.CALLS),
                    cells.get(cell, Profile.INCLUSIVE),
                    cells.get(cell, Profile.EXCLUSIVE)),
                FunctionTime::plus);
          }
        });
    flush(times, outside, Integer.MAX_VALUE, visitor);
  }

  /** Shows all that there is for the ranks before one. */
  private static void flush(
      Map<List<String>, FunctionTime> times,
      Map<Integer, Long> outside,
      int next,
      Consumer<FunctionTime> visitor) {
    List<FunctionTime> rows = new ArrayList<>();
    // Below 0 only where a trace's time steps back, so that a call outlasts its caller.
    times.values().stream()
        .filter(row -> row.calls > 0 || (row.calls == Values.UNKNOWN && row.inclusive > 0))
        .forEach(
            row ->
                rows.add(
                    new FunctionTime(
                        row.rank,
                        row.function,
                        row.source,
                        row.calls,
                        row.inclusive,
                        Math.max(0, row.exclusive))));
    times.clear();
    for (Iterator<Map.Entry<Integer, Long>> ranks = outside.entrySet().iterator();
        ranks.hasNext();
        ranks.remove()) {
      Map.Entry<Integer, Long> rank = ranks.next();
      if (rank.getKey() >= next) {
        break;
      }
      if (rank.getValue() > 0) {
        rows.add(
            new FunctionTime(
                rank.getKey(), Callers.COMPUTING, null, 0, rank.getValue(), rank.getValue()));
      }
    }
    rows.sort(
        Comparator.comparingInt(FunctionTime::rank)
            .thenComparingLong(row -> -row.exclusive)
            .thenComparing(FunctionTime::function)
            .thenComparing(row -> Objects.toString(row.source, "")));
    rows.forEach(visitor);
  }

  private FunctionTime plus(FunctionTime more) {
    return new FunctionTime(
        rank,
        function,
        source,
        Values.sum(calls, more.calls),
        inclusive + more.inclusive,
        exclusive + more.exclusive);
  }
}
