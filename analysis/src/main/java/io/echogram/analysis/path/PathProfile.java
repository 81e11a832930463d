package io.echogram.analysis.path;

import static io.echogram.analysis.measure.Cells.Fold.SUM;
import static io.echogram.schemas.Values.NONE;

import io.echogram.analysis.measure.Cells;
import io.echogram.analysis.run.Catalog;
import io.echogram.analysis.run.Query;
import io.echogram.analysis.run.RunView;
import io.echogram.analysis.time.Activity;
import io.echogram.analysis.time.LateThreads;
import io.echogram.schemas.Callers;
import io.echogram.schemas.rows.CallRow;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** What the ranks were doing while the critical path was on them. */
public final class PathProfile {

  /**
   * @param time exclusive, in nanoseconds
   * @param site where the function has most of that time; NONE outside all calls
   * @param callers those of that place
   */
  public record Entry(int rank, String function, long time, int site, long callers) {}

  private record Whole(List<Entry> entries) {}

  private record Function(int rank, String name) {}

  /** One rank's steps, with the time that they add up to before each. */
  private static final class RankSteps {
    final long[] starts;
    final long[] before;

    RankSteps(List<CriticalPath.Step> steps) {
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
    return query.rangeOnly().isWholeRun()
        ? run.once(
                Whole.class, same -> new Whole(during(same, CriticalPath.steps(same, Query.ALL))))
            .entries
        : during(run, CriticalPath.steps(run, query));
  }

  private static List<Entry> during(RunView run, List<CriticalPath.Step> all) {
    Map<Integer, List<CriticalPath.Step>> steps =
        all.stream().collect(Collectors.groupingBy(CriticalPath.Step::rank));
    if (steps.isEmpty()) {
      return List.of();
    }
    Cells times = new Cells(2, List.of(SUM));
    steps.forEach(
        (rank, own) -> own.forEach(s -> times.add(times.at(rank, NONE), 2, s.end() - s.start())));
    // One lane of each rank, or the time of its threads would count several times over.
    @Nullable RankSteps[] byLane = new RankSteps[run.catalog().lanes().size()];
    for (Activity.Rank rank : Activity.of(run).ranks()) {
      List<CriticalPath.Step> own = steps.get(rank.id);
      byLane[rank.lane] = own == null ? null : new RankSteps(own);
    }
    Cells places = new Cells(3, List.of(SUM));
    LateThreads.forEachCall(
        run,
        Query.between(all.get(0).start(), all.get(all.size() - 1).end()),
        call -> add(call, byLane, times, places));
    return byFunction(times, places, run.catalog());
  }

  private static void add(CallRow call, @Nullable RankSteps[] byLane, Cells times, Cells places) {
    long start = call.start();
    long end = call.end();
    RankSteps steps = call.lane() < byLane.length ? byLane[call.lane()] : null;
    long time = steps == null || start == end ? 0 : steps.until(end) - steps.until(start);
    if (time > 0) {
      long rank = call.rank();
      times.add(times.at(rank, call.site()), 2, time);
      times.add(times.at(rank, call.caller()), 2, -time);
      places.add(places.at(rank, call.site(), call.callers()), 3, time);
    }
  }

  private static List<Entry> byFunction(Cells times, Cells places, Catalog names) {
    Map<Function, Long> sums = new HashMap<>();
    for (int cell = 0; cell < times.size(); cell++) {
      sums.merge(function(times, cell, names), times.get(cell, 2), Long::sum);
    }
    Map<Function, Integer> longest = new HashMap<>();
    for (int place : places.rows().order(3, 2, 1)) {
      Function function = function(places, place, names);
      if (function.name.equals(names.function(places.get(place, 1)))
          && !function.name.equals(Callers.COMPUTING)) {
        longest.put(function, place);
      }
    }
    List<Entry> entries = new ArrayList<>();
    sums.forEach(
        (function, time) -> {
          Integer place = longest.get(function);
          if (time > 0) {
            entries.add(
                new Entry(
                    function.rank,
                    function.name,
                    time,
                    place == null ? NONE : (int) places.get(place, 1),
                    place == null ? Callers.TOP : places.get(place, 2)));
          }
        });
    entries.sort(
        Comparator.comparingLong((Entry entry) -> -entry.time)
            .thenComparingInt(Entry::rank)
            .thenComparing(Entry::function));
    return entries;
  }

  private static Function function(Cells cells, int cell, Catalog names) {
    return new Function((int) cells.get(cell, 0), names.charged(cells.get(cell, 1)));
  }
}
