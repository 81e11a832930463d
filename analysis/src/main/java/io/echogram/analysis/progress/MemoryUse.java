package io.echogram.analysis.progress;

import io.echogram.analysis.measure.Scope;
import io.echogram.analysis.measure.rank.UsageWindows;
import io.echogram.analysis.run.Query;
import io.echogram.analysis.run.RunView;
import io.echogram.analysis.run.Slice;
import io.echogram.schemas.Usage;
import io.echogram.schemas.avro.TraitKind;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * The resident memory of a real job's ranks in one window, each at its peak there.
 *
 * @param ranks how many have a reading
 * @param most that of the largest rank
 */
public record MemoryUse(long start, long end, int ranks, long total, long most, int largestRank) {
  /** The windows of the query's range that have a reading, in order. */
  public static List<MemoryUse> windows(RunView run, Query query) {
    if (run.catalog().count(TraitKind.NODE) == 0) {
      return List.of();
    }
    // The cells are stored at the round width, whatever the run's own.
    Query asked =
        query.window() > 0 ? query : query.withWindow(Scope.roundWidth(run.end() - run.start()));
    Scope scope = run.scope(asked);
    Map<Long, MemoryUse> windows = new TreeMap<>();
    Slice.Filter memory =
        (rows, row) ->
            run.catalog()
                .variables()
                .get(rows.id(row, UsageWindows.VARIABLE))
                .getName()
                .equals(Usage.MEMORY);
    run.slices(
        UsageWindows.MEASURE,
        asked,
        memory,
        cells -> {
          for (int cell = 0; cell < cells.size(); cell++) {
            long window = cells.get(cell, UsageWindows.WINDOW);
            long bytes = cells.get(cell, UsageWindows.PEAK);
            int rank = cells.rows().id(cell, UsageWindows.RANK);
            windows.merge(
                window,
                new MemoryUse(scope.startOf(window), scope.endOf(window), 1, bytes, bytes, rank),
                (one, other) -> one.plus(other, run));
          }
        });
    return List.copyOf(windows.values());
  }

  private MemoryUse plus(MemoryUse other, RunView run) {
    boolean larger =
        most != other.most
            ? most > other.most
            : run.catalog().compare(largestRank, other.largestRank) < 0;
    MemoryUse largest = larger ? this : other;
    return new MemoryUse(
        start, end, ranks + other.ranks, total + other.total, largest.most, largest.largestRank);
  }
}
