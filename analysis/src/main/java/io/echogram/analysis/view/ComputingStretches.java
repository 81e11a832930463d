package io.echogram.analysis.view;

import com.carrotsearch.hppc.IntLongHashMap;
import io.echogram.analysis.fact.Fact;
import io.echogram.analysis.run.Query;
import io.echogram.analysis.run.RunView;
import io.echogram.analysis.time.Activity;
import io.echogram.schemas.Values;
import io.echogram.schemas.rows.CallRow;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The stretches between the outermost calls of each rank's main lane. */
final class ComputingStretches {
  private ComputingStretches() {}

  /** Shows those of the query's ranks, cut to its range. */
  static void forEach(RunView run, Query query, Consumer<SingleCall> visitor) {
    Activity activity = Activity.of(run);
    IntLongHashMap busyUntil = new IntLongHashMap();
    List<Activity.Rank> ranks =
        activity.ranks().stream().filter(rank -> query.keepsRank(rank.id)).toList();
    BitSet lanes = new BitSet();
    for (Activity.Rank rank : ranks) {
      if (rank.lane < run.catalog().lanes().size()) {
        lanes.set(rank.lane);
        busyUntil.put(rank.lane, Math.max(rank.born, query.from()));
      }
    }
    run.ordered(
        Fact.CALLS,
        query.rangeOnly(),
        call -> call.depth() == 0 && lanes.get(call.lane()) && call.start() < query.to(),
        CallRow.BY_ENTRY,
        call -> {
          long start = busyUntil.get(call.lane());
          if (call.start() > start) {
            visitor.accept(
                SingleCall.computing(call.rank(), call.lane(), start, call.start(), call.site()));
          }
          busyUntil.put(call.lane(), Math.max(start, call.end()));
        });
    for (Activity.Rank rank : ranks) {
      long end = Math.min(Math.min(rank.until, run.reached()), query.to());
      long start = busyUntil.getOrDefault(rank.lane, end);
      if (start < end) {
        visitor.accept(SingleCall.computing(rank.id, rank.lane, start, end, Values.NONE));
      }
    }
  }

  /** Null if the run has no such stretch. */
  static @Nullable SingleCall byId(RunView run, CallId id) {
    long end = id.start() - id.turn();
    List<SingleCall> found = new ArrayList<>();
    forEach(run, Query.between(id.start(), end + 1), found::add);
    return found.stream()
        .filter(each -> each.id().lane() == id.lane() && each.start() == id.start())
        .filter(each -> each.end() >= end)
        .map(
            each ->
                SingleCall.computing(each.rank(), id.lane(), id.start(), end, each.sourceSite()))
        .findFirst()
        .orElse(null);
  }
}
