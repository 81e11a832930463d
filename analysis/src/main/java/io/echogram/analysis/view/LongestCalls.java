package io.echogram.analysis.view;

import io.echogram.analysis.fact.Fact;
import io.echogram.analysis.fact.Wait;
import io.echogram.analysis.measure.Cells;
import io.echogram.analysis.run.Catalog;
import io.echogram.analysis.run.Query;
import io.echogram.analysis.run.RunView;
import io.echogram.schemas.rows.CallRow;
import io.echogram.schemas.rows.Rows;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The longest call of each call path on each rank: where a report's links lead. */
public final class LongestCalls {
  private record Path(int site, long callers, int sourceSite) {}

  private static final int LENGTH = 4;

  /** By rank and path, and in the same order the calls of those lengths. */
  private final Cells lengths = new Cells(4, List.of(Cells.Fold.MAX));

  private final List<SingleCall> longest = new ArrayList<>();

  private LongestCalls() {}

  /**
   * @param longestWait the kind of wait of which it has the run's longest; null for the others
   */
  public record Entry(SingleCall call, @Nullable String longestWait) {}

  /**
   * First the calls with the longest waits, then the longest of each call path on any rank, so that
   * a cut keeps those; then the others.
   */
  public static List<Entry> of(RunView run) {
    LongestCalls calls = new LongestCalls();
    run.scan(Fact.CALLS, Query.ALL, rows -> calls.add(rows, run.catalog()));
    ComputingStretches.forEach(run, Query.ALL, calls::add);
    Set<Path> seen = new HashSet<>();
    List<Entry> first = new ArrayList<>();
    for (String kind : Wait.KINDS) {
      SingleCall call = CallWaits.withLongestWait(run, Query.ALL.withOptions(Map.of("wait", kind)));
      if (call != null) {
        first.add(new Entry(call, kind));
      }
    }
    List<Entry> others = new ArrayList<>();
    for (SingleCall call : calls.longest.stream().sorted(SingleCall.LONGEST_FIRST).toList()) {
      Path path = new Path(call.site(), call.callers(), call.sourceSite());
      (seen.add(path) ? first : others).add(new Entry(call, null));
    }
    first.addAll(others);
    return first;
  }

  private void add(Rows rows, Catalog names) {
    for (CallRow call = new CallRow(rows); call.next(); ) {
      if (ComputingStretches.isUnexplained(call, names)) {
        continue;
      }
      int cell = lengths.at(call.rank(), call.site(), call.callers(), call.site());
      if (call.end() - call.start() >= lengths.get(cell, LENGTH)) {
        offer(cell, SingleCall.of(call));
      }
    }
  }

  private void add(SingleCall call) {
    int cell = lengths.at(call.rank(), call.site(), call.callers(), call.sourceSite());
    if (call.length() >= lengths.get(cell, LENGTH)) {
      offer(cell, call);
    }
  }

  private void offer(int cell, SingleCall call) {
    lengths.set(cell, LENGTH, call.length());
    if (cell == longest.size()) {
      longest.add(call);
    } else if (SingleCall.LONGEST_FIRST.compare(call, longest.get(cell)) < 0) {
      longest.set(cell, call);
    }
  }
}
