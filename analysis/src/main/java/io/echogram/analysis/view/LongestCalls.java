package io.echogram.analysis.view;

import io.echogram.analysis.fact.Fact;
import io.echogram.analysis.fact.Wait;
import io.echogram.analysis.run.Query;
import io.echogram.analysis.run.RunView;
import io.echogram.schemas.Values;
import io.echogram.schemas.rows.CallRow;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BinaryOperator;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The longest call of each call path on each rank: where a report's links lead. */
public final class LongestCalls {
  private record Place(int rank, int site, long callers, int sourceSite) {}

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
    Map<Place, SingleCall> longest = new HashMap<>();
    Consumer<SingleCall> keep =
        call ->
            longest.merge(
                place(call, call.rank()), call, BinaryOperator.minBy(SingleCall.LONGEST_FIRST));
    run.forEach(Fact.CALLS, Query.ALL, CallRow::new, call -> keep.accept(SingleCall.of(call)));
    ComputingStretches.forEach(run, Query.ALL, keep);
    Set<Place> seen = new HashSet<>();
    List<Entry> first = new ArrayList<>();
    for (String kind : Wait.KINDS) {
      SingleCall call = CallWaits.withLongestWait(run, Query.ALL.withOptions(Map.of("wait", kind)));
      if (call != null) {
        first.add(new Entry(call, kind));
      }
    }
    List<Entry> others = new ArrayList<>();
    for (SingleCall call : longest.values().stream().sorted(SingleCall.LONGEST_FIRST).toList()) {
      (seen.add(place(call, Values.NONE)) ? first : others).add(new Entry(call, null));
    }
    first.addAll(others);
    return first;
  }

  private static Place place(SingleCall call, int rank) {
    return new Place(rank, call.site(), call.callers(), call.sourceSite());
  }
}
