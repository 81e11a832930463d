package io.echogram.analysis.view;

import io.echogram.analysis.fact.Fact;
import io.echogram.analysis.measure.Scope;
import io.echogram.analysis.measure.time.Profile;
import io.echogram.analysis.run.Page;
import io.echogram.analysis.run.Query;
import io.echogram.analysis.run.RunView;
import io.echogram.schemas.Durations;
import io.echogram.schemas.rows.CallRow;
import io.echogram.schemas.rows.Rows;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/** Finds one call: by its id, or as the first in some order of those that a filter keeps. */
public final class CallFinder {
  private final Comparator<SingleCall> order;
  private final Predicate<SingleCall> wanted;
  private @Nullable SingleCall best;

  private CallFinder(Predicate<SingleCall> wanted, Comparator<SingleCall> order) {
    this.wanted = wanted;
    this.order = order;
  }

  /** The call that the parameters of the table {@code call} ask for; null if there is none. */
  public static @Nullable SingleCall find(RunView run, Query query) {
    if (query.options().containsKey("wait")) {
      return CallWaits.withLongestWait(run, query);
    }
    CallId id = CallId.of(query);
    CallFilter filter = new CallFilter(run, query);
    long time =
        query.options().containsKey("at")
            ? Durations.parse(query.options().getOrDefault("at", ""))
            : run.start();
    if (!filter.isSelective()) {
      return id != null ? byId(run, id) : nearest(run, query, filter, time);
    }
    CallId from = id != null ? id : CallId.before(time);
    return switch (query.choice("step", "next", "previous", "longest", "nearest")) {
      case "next" -> beyond(run, query, filter, from, true);
      case "previous" -> beyond(run, query, filter, from, false);
      case "longest" -> longest(run, query, filter);
      default -> nearest(run, query, filter, time);
    };
  }

  /** A rank's first call of a function from a time on. */
  static @Nullable SingleCall next(RunView run, int rank, String function, long time) {
    Query query =
        new Query(time, Scope.LATEST, 0, Query.ANY, Query.ANY, rank, Map.of("function", function));
    return beyond(run, query, new CallFilter(run, query), CallId.before(time), true);
  }

  /** An id without a lane is that of a message's end, so an MPI call is meant. */
  static @Nullable SingleCall byId(RunView run, CallId id) {
    return id.isOfComputing()
        ? ComputingStretches.byId(run, id)
        : underWay(
            run,
            id.start(),
            id::is,
            Comparator.comparing((SingleCall call) -> !run.catalog().call(call.site()).isMpi())
                .thenComparing(SingleCall.IN_TIME));
  }

  /** The first of some calls that are under way at a time, their ends included. */
  static @Nullable SingleCall underWay(
      RunView run, long time, Predicate<CallRow> kept, Comparator<SingleCall> order) {
    CallFinder finder = new CallFinder(call -> call.start() <= time && time <= call.end(), order);
    run.scan(Fact.CALLS, Query.between(time, time + 1), rows -> finder.offer(rows, kept));
    return finder.best;
  }

  /** The innermost call that is under way at a time, or else the nearest within some span. */
  private static @Nullable SingleCall nearest(
      RunView run, Query query, CallFilter filter, long time) {
    long within = query.span("within", 0);
    ToLongFunction<SingleCall> distance =
        call -> Math.max(0, Math.max(call.start() - time, time - call.end()));
    return new CallFinder(
            call -> distance.applyAsLong(call) <= within,
            Comparator.comparingLong(distance)
                .thenComparingLong(call -> -call.start())
                .thenComparingLong(call -> -call.id().turn())
                .thenComparing(SingleCall.IN_TIME))
        .search(run, query.within(time - within, time + within + 1), filter);
  }

  /** The call that fills most of the query's range. */
  private static @Nullable SingleCall longest(RunView run, Query query, CallFilter filter) {
    Scope range = run.scope(query);
    CallFinder finder =
        new CallFinder(
            call -> Profile.touches(call.start(), call.end(), query.from(), query.to()),
            Comparator.comparingLong((SingleCall call) -> -range.overlap(call.start(), call.end()))
                .thenComparing(SingleCall.IN_TIME));
    // A stretch can begin long before the range.
    filter.forEachComputing(query.within(Scope.EARLIEST, Scope.LATEST), finder::offer);
    return finder.search(run, query, filter);
  }

  private static @Nullable SingleCall beyond(
      RunView run, Query query, CallFilter filter, CallId from, boolean forwards) {
    Comparator<CallId> order = forwards ? CallId.IN_TIME : CallId.IN_TIME.reversed();
    CallFinder finder =
        new CallFinder(
            call -> order.compare(call.id(), from) > 0,
            Comparator.comparing(SingleCall::id, order));
    filter.forEachComputing(query, finder::offer);
    List<Page> pages = filter.keepsNoCall() ? new ArrayList<>() : run.pages(Fact.CALLS);
    pages.sort(Comparator.comparingLong(page -> forwards ? page.first() : -page.last()));
    for (Page page : pages) {
      SingleCall found = finder.best;
      long until = found != null ? found.start() : forwards ? Scope.LATEST : Scope.EARLIEST;
      if (page.first() <= Math.max(from.start(), until)
          && page.last() >= Math.min(from.start(), until)) {
        finder.offer(page.rows(), filter::keeps);
      }
    }
    run.provisional(Fact.CALLS, rows -> finder.offer(rows, filter::keeps));
    return finder.best;
  }

  private @Nullable SingleCall search(RunView run, Query range, CallFilter filter) {
    if (!filter.keepsNoCall()) {
      run.scan(Fact.CALLS, range, rows -> offer(rows, filter::keeps));
    }
    return best;
  }

  private void offer(Rows rows, Predicate<CallRow> kept) {
    for (CallRow call = new CallRow(rows); call.next(); ) {
      if (kept.test(call)) {
        offer(SingleCall.of(call));
      }
    }
  }

  private void offer(SingleCall call) {
    if (wanted.test(call) && (best == null || order.compare(call, best) < 0)) {
      best = call;
    }
  }
}
