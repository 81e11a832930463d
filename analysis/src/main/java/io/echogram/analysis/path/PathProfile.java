package io.echogram.analysis.path;

import static io.echogram.analysis.measure.Cells.Fold.SUM;
import static io.echogram.schemas.Values.NONE;

import io.echogram.analysis.fact.Fact;
import io.echogram.analysis.measure.Cells;
import io.echogram.analysis.run.Catalog;
import io.echogram.analysis.run.Query;
import io.echogram.analysis.run.RunView;
import io.echogram.analysis.time.Activity;
import io.echogram.schemas.rows.CallRow;
import io.echogram.schemas.rows.Rows;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** What the ranks were doing while the critical path was on them. */
public final class PathProfile {
  /** The function that stands for time in no recorded call. */
  public static final String COMPUTING = "(computing)";

  /** Exclusive time, in nanoseconds. */
  public record Entry(int rank, String function, long time) {}

  /** One rank's steps, with the time that they add up to before each. */
  private static final class Stays {
    final long[] starts;
    final long[] before;

    Stays(List<CriticalPath.Step> steps) {
      starts = steps.stream().mapToLong(CriticalPath.Step::start).toArray();
      before = new long[starts.length + 1];
      for (int step = 0; step < starts.length; step++) {
        before[step + 1] = before[step] + steps.get(step).end() - starts[step];
      }
    }

    long until(long time) {
      int found = Arrays.binarySearch(starts, time);
      int step = found >= 0 ? found : -found - 2;
      return step < 0 ? 0 : Math.min(before[step + 1], before[step] + time - starts[step]);
    }
  }

  private PathProfile() {}

  /** The longest first. */
  public static List<Entry> of(RunView run, Query query) {
    Map<Integer, List<CriticalPath.Step>> steps =
        CriticalPath.steps(run, query).stream()
            .collect(Collectors.groupingBy(CriticalPath.Step::rank));
    if (steps.isEmpty()) {
      return List.of();
    }
    Cells times = new Cells(2, List.of(SUM));
    steps.forEach(
        (rank, own) -> own.forEach(s -> times.add(times.at(rank, NONE), 2, s.end() - s.start())));
    // One lane of each rank, or the time of its threads would count several times over.
    @Nullable Stays[] byLane = new Stays[run.catalog().lanes().size()];
    for (Activity.Rank rank : Activity.of(run).ranks()) {
      List<CriticalPath.Step> own = steps.get(rank.id);
      byLane[rank.lane] = own == null ? null : new Stays(own);
    }
    run.scan(Fact.CALLS, query, calls -> add(calls, byLane, times));
    return byFunction(times, run.catalog());
  }

  private static void add(Rows calls, @Nullable Stays[] byLane, Cells times) {
    for (CallRow call = new CallRow(calls); call.next(); ) {
      long start = call.start();
      long end = call.end();
      Stays stays = byLane[call.lane()];
      long time = stays == null || start == end ? 0 : stays.until(end) - stays.until(start);
      if (time > 0) {
        long rank = call.rank();
        times.add(times.at(rank, call.site()), 2, time);
        times.add(times.at(rank, call.caller()), 2, -time);
      }
    }
  }

  private static List<Entry> byFunction(Cells times, Catalog catalog) {
    Map<Entry, Long> sums = new HashMap<>();
    for (int cell = 0; cell < times.size(); cell++) {
      String function = Objects.requireNonNullElse(catalog.function(times.get(cell, 1)), COMPUTING);
      sums.merge(new Entry((int) times.get(cell, 0), function, 0), times.get(cell, 2), Long::sum);
    }
    return sums.entrySet().stream()
        .map(sum -> new Entry(sum.getKey().rank, sum.getKey().function, sum.getValue()))
        .filter(entry -> entry.time > 0)
        .sorted(
            Comparator.comparingLong((Entry entry) -> -entry.time)
                .thenComparingInt(Entry::rank)
                .thenComparing(Entry::function))
        .toList();
  }
}
