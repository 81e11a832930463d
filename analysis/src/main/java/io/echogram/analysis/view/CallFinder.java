package io.echogram.analysis.view;

import io.echogram.analysis.fact.Fact;
import io.echogram.analysis.measure.Scope;
import io.echogram.analysis.run.Page;
import io.echogram.analysis.run.Query;
import io.echogram.analysis.run.RunView;
import io.echogram.schemas.Durations;
import io.echogram.schemas.MpiCall;
import io.echogram.schemas.Values;
import io.echogram.schemas.rows.CallRow;
import io.echogram.schemas.rows.Rows;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Finds one call: by its id, by a moment on a rank, or as the next or the previous of a function.
 */
public final class CallFinder {
  private final CallRow best = new CallRow(new Rows(Fact.CALLS.width()));

  private CallFinder() {}

  /** The call that the parameters of the table {@code call} ask for; null if there is none. */
  public static @Nullable CallRow find(RunView run, Query query) {
    CallId id = CallId.of(query);
    String function = query.options().get("function");
    long time =
        query.options().containsKey("at")
            ? Durations.parse(query.options().getOrDefault("at", ""))
            : run.start();
    if (function != null) {
      return beyond(
          run,
          query,
          function,
          id != null ? id : new CallId(Values.NONE, Values.NONE, 0, time),
          query.choice("step", "next", "previous").equals("next"));
    }
    return id != null ? byId(run, id) : at(run, query, time, query.span("within", 0));
  }

  static @Nullable CallRow byId(RunView run, CallId id) {
    CallFinder finder = new CallFinder();
    run.scan(
        Fact.CALLS,
        Query.between(id.start(), id.start() + 1),
        rows -> finder.offer(rows, id::is, Comparator.comparingInt(CallRow::lane)));
    return finder.found();
  }

  /**
   * The innermost call of a rank that is under way at a time, or else the nearest within some span.
   */
  private static @Nullable CallRow at(RunView run, Query query, long time, long within) {
    CallFinder finder = new CallFinder();
    ToLongFunction<CallRow> distance =
        call -> Math.max(0, Math.max(call.start() - time, time - call.end()));
    run.scan(
        Fact.CALLS,
        Query.between(time - within, time + within + 1),
        rows ->
            finder.offer(
                rows,
                call -> query.keepsRank(call.rank()) && distance.applyAsLong(call) <= within,
                Comparator.comparingLong(distance)
                    .thenComparingLong(call -> -call.start())
                    .thenComparingLong(call -> -call.turn())
                    .thenComparingInt(CallRow::lane)));
    return finder.found();
  }

  /** Of the query's rank, if it names one. */
  private static @Nullable CallRow beyond(
      RunView run, Query query, String function, CallId from, boolean forwards) {
    CallFinder finder = new CallFinder();
    BitSet sites = new BitSet();
    IntStream.range(0, run.catalog().sites().size())
        .filter(
            site ->
                MpiCall.plainName(String.valueOf(run.catalog().function(site)))
                        .equalsIgnoreCase(MpiCall.plainName(function))
                    || function.equals(run.catalog().source(site)))
        .forEach(sites::set);
    Comparator<CallId> order = forwards ? CallId.IN_TIME : CallId.IN_TIME.reversed();
    Consumer<Rows> search =
        rows ->
            finder.offer(
                rows,
                call ->
                    sites.get(call.site())
                        && query.keepsRank(call.rank())
                        && order.compare(CallId.of(call), from) > 0,
                Comparator.comparing(CallId::of, order));
    List<Page> pages = sites.isEmpty() ? new ArrayList<>() : run.pages(Fact.CALLS);
    pages.sort(Comparator.comparingLong(page -> forwards ? page.first() : -page.last()));
    for (Page page : pages) {
      CallRow found = finder.found();
      long until = found != null ? found.start() : forwards ? Scope.LATEST : Scope.EARLIEST;
      if (page.first() <= Math.max(from.start(), until)
          && page.last() >= Math.min(from.start(), until)) {
        search.accept(page.rows());
      }
    }
    run.provisional(Fact.CALLS, search);
    return finder.found();
  }

  private void offer(Rows rows, Predicate<CallRow> wanted, Comparator<CallRow> order) {
    for (CallRow call = new CallRow(rows); call.next(); ) {
      if (wanted.test(call) && (found() == null || order.compare(call, best) < 0)) {
        best.rows().clear();
        best.add(call);
      }
    }
  }

  private @Nullable CallRow found() {
    return best.rows().isEmpty() ? null : best;
  }
}
