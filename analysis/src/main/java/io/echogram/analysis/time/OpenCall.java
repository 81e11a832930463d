package io.echogram.analysis.time;

import io.echogram.analysis.fact.Fact;
import io.echogram.analysis.measure.Scope;
import io.echogram.analysis.run.Query;
import io.echogram.analysis.run.RunView;
import io.echogram.schemas.avro.Phase;
import io.echogram.schemas.rows.CallRow;
import io.echogram.schemas.rows.Rows;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** A call that has not been left. Its end is the latest time that the trace has for it. */
public record OpenCall(int site, long callers, long start, long end, int depth) {
  /** The innermost one of each lane. Of a finished run, only those that were open at its end. */
  public static Map<Integer, Map<Integer, OpenCall>> byRankAndLane(RunView run) {
    Map<Integer, Map<Integer, OpenCall>> calls = new HashMap<>();
    if (run.state().getPhase() == Phase.RUNNING) {
      run.provisional(Fact.CALLS, rows -> gather(rows, Scope.EARLIEST, calls));
    } else {
      run.scan(
          Fact.CALLS,
          Query.between(run.end(), Scope.LATEST),
          rows -> gather(rows, run.end(), calls));
    }
    return calls;
  }

  /**
   * The one that tells where a rank is: its MPI call, or else its main lane's.
   *
   * @param all see {@link #byRankAndLane}
   */
  public static @Nullable OpenCall of(
      Activity.Rank rank, Map<Integer, Map<Integer, OpenCall>> all) {
    Map<Integer, OpenCall> lanes = all.getOrDefault(rank.id, Map.of());
    return lanes.values().stream()
        .filter(each -> each.site == rank.openSite)
        .findFirst()
        .orElse(lanes.get(rank.lane));
  }

  private static void gather(Rows rows, long openAt, Map<Integer, Map<Integer, OpenCall>> calls) {
    for (CallRow call = new CallRow(rows); call.next(); ) {
      if (call.isUnfinished() && call.end() >= openAt) {
        calls
            .computeIfAbsent(call.rank(), rank -> new TreeMap<>())
            .merge(
                call.lane(),
                new OpenCall(call.site(), call.callers(), call.start(), call.end(), call.depth()),
                (one, other) -> one.depth >= other.depth ? one : other);
      }
    }
  }
}
