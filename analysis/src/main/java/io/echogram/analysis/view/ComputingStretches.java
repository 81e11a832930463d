package io.echogram.analysis.view;

import com.carrotsearch.hppc.IntLongHashMap;
import io.echogram.analysis.fact.Fact;
import io.echogram.analysis.run.Catalog;
import io.echogram.analysis.run.Query;
import io.echogram.analysis.run.RunView;
import io.echogram.analysis.time.Activity;
import io.echogram.schemas.Callers;
import io.echogram.schemas.Values;
import io.echogram.schemas.rows.CallRow;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The time that no call and no sample explains, stretch by stretch: between the outermost calls of
 * a rank's main lane, and within sampled functions. Each has the line of the next timed call, as in
 * the table causes.
 */
final class ComputingStretches {
  private final Catalog names;
  private final Consumer<SingleCall> visitor;

  /** For the main lanes only. */
  private final IntLongHashMap busyUntil = new IntLongHashMap();

  private final Map<Integer, List<SingleCall>> withoutLine = new HashMap<>();

  private ComputingStretches(Catalog names, Consumer<SingleCall> visitor) {
    this.names = names;
    this.visitor = visitor;
  }

  /** Shows those of the query's ranks; those between calls are cut to its range. */
  static void forEach(RunView run, Query query, Consumer<SingleCall> visitor) {
    ComputingStretches stretches = new ComputingStretches(run.catalog(), visitor);
    List<Activity.Rank> ranks =
        Activity.of(run).ranks().stream()
            .filter(rank -> query.keepsRank(rank.id) && rank.lane < run.catalog().lanes().size())
            .toList();
    ranks.forEach(rank -> stretches.busyUntil.put(rank.lane, Math.max(rank.born, query.from())));
    run.ordered(
        Fact.CALLS,
        query.rangeOnly(),
        call ->
            query.keepsRank(call.rank())
                && call.start() < query.to()
                && (call.depth() == 0 || call.isMpi() || isUnexplained(call, stretches.names)),
        CallRow.BY_ENTRY,
        stretches::add);
    for (Activity.Rank rank : ranks) {
      stretches.addUntil(
          rank.id, rank.lane, Math.min(Math.min(rank.until, run.reached()), query.to()));
    }
    stretches.withoutLine.values().forEach(last -> last.forEach(visitor));
  }

  /** One between calls; null if the run has no such stretch. */
  static @Nullable SingleCall byId(RunView run, CallId id) {
    long end = id.start() - id.turn();
    List<SingleCall> found = new ArrayList<>();
    forEach(run, Query.between(id.start(), end + 1), found::add);
    // The last stretch of a running run has grown since its id was given.
    return found.stream()
        .filter(each -> each.id().lane() == id.lane() && each.start() == id.start())
        .filter(each -> each.site() == Values.NONE && each.end() >= end)
        .map(
            each ->
                SingleCall.computing(each.rank(), id.lane(), id.start(), end)
                    .atLineOf(each.sourceSite()))
        .findFirst()
        .orElse(null);
  }

  /** Whether a call is itself a stretch, within a sampled function. */
  static boolean isUnexplained(CallRow call, Catalog names) {
    return Callers.COMPUTING.equals(names.function(call.site()));
  }

  private void add(CallRow call) {
    if (call.depth() == 0 && busyUntil.containsKey(call.lane())) {
      addUntil(call.rank(), call.lane(), call.start());
      busyUntil.put(call.lane(), Math.max(busyUntil.get(call.lane()), call.end()));
    }
    List<SingleCall> waiting = waiting(call.lane());
    if (isUnexplained(call, names)) {
      waiting.add(SingleCall.of(call));
    } else if (!names.isSampled(call.site())) {
      for (SingleCall stretch : waiting) {
        visitor.accept(stretch.atLineOf(call.site()));
      }
      waiting.clear();
    }
  }

  private void addUntil(int rank, int lane, long end) {
    if (end > busyUntil.get(lane)) {
      waiting(lane).add(SingleCall.computing(rank, lane, busyUntil.get(lane), end));
    }
  }

  private List<SingleCall> waiting(int lane) {
    return withoutLine.computeIfAbsent(lane, first -> new ArrayList<>());
  }
}
