package io.echogram.server.table.view;

import io.echogram.analysis.fact.Fact;
import io.echogram.analysis.fact.Wait;
import io.echogram.analysis.fact.WaitRow;
import io.echogram.analysis.measure.Scope;
import io.echogram.analysis.path.CriticalPath;
import io.echogram.analysis.run.Catalog;
import io.echogram.analysis.run.Query;
import io.echogram.analysis.run.RunView;
import io.echogram.analysis.time.CallPaths;
import io.echogram.analysis.time.Doubts;
import io.echogram.schemas.Durations;
import io.echogram.schemas.Values;
import io.echogram.schemas.rows.CallRow;
import io.echogram.schemas.rows.Rows;
import io.echogram.server.table.Column;
import io.echogram.server.table.Parameter;
import io.echogram.server.table.RowWriter;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The call table. */
public final class CallTable extends ViewTable {
  static final Parameter AT = new Parameter("at", "A time, in the place of an id.");

  public CallTable() {
    super(
        "call",
        "All about one call: that with an id, that of a rank at a time, or a function's next or previous from there. No row if there is none.",
        List.of(
            CallId.PARAMETER,
            Parameter.RANK,
            AT,
            new Parameter("within", "How far from that time the call may lie."),
            new Parameter("function", "The function, or the FILE:LINE, whose call is looked for."),
            new Parameter("step", "next (the default) or previous.")),
        List.of(
            Column.text("id", "Its id."),
            Column.text("rank", "Its rank."),
            Column.text("lane", "Its thread, or the Paje state type."),
            Column.text("function", "The function or state."),
            Column.text("path", "With its callers."),
            Column.text("source", "Its file and line, if the trace tells."),
            Column.number("start_s", "Its entry."),
            Column.number("end_s", "Its exit."),
            Column.integer("depth", "How many calls it is inside."),
            Column.integer("calls", "More than 1 for repeated polls."),
            Column.flag("unfinished", "Whether it has not been left."),
            Column.number("wait_s", "The part of it in which the rank waited."),
            Column.text("wait_kind", "The kind of its longest wait."),
            Column.text("cause", "The rank that that was for."),
            Column.number("cause_s", "When that rank came."),
            Column.text(
                "before_rank",
                "The rank that the critical path was on before it came to where it is at the call's end."),
            Column.number("before_s", "When it left that rank."),
            Column.note()));
  }

  @Override
  public void write(RunView run, Query query, RowWriter out) {
    CallRow call = find(run, query);
    if (call == null) {
      return;
    }
    Catalog names = run.catalog();
    out.text(CallId.of(call).text())
        .text(names.name(call.rank()))
        .text(names.lanes().get(call.lane()).getName())
        .text(names.function(call.site()))
        .text(CallPaths.of(run).path(call.site(), call.callers()))
        .text(names.source(call.site()));
    out.seconds(call.start())
        .seconds(call.end())
        .integer(call.depth())
        .integer(call.calls())
        .flag(call.isUnfinished());
    String doubt = writeWaits(run, call, out);
    List<CriticalPath.Step> steps =
        CriticalPath.steps(run, Query.between(Scope.EARLIEST, call.end() + 1));
    int at = steps.size() - 1;
    // A call that hands the path on ends after the path has left its rank.
    while (at > 0 && steps.get(at).rank() != call.rank() && steps.get(at).start() >= call.start()) {
      at--;
    }
    CriticalPath.Step before = at > 0 ? steps.get(at - 1) : null;
    out.text(before == null ? null : names.name(before.rank()))
        .seconds(before == null ? Values.UNKNOWN : before.end())
        .text(doubt);
  }

  private static @Nullable CallRow find(RunView run, Query query) {
    CallId id = CallId.of(query);
    String function = query.options().get("function");
    long time =
        query.options().containsKey(AT.name())
            ? Durations.parse(query.options().getOrDefault(AT.name(), ""))
            : run.start();
    if (function != null) {
      return CallFinder.beyond(
          run,
          query,
          function,
          id != null ? id : new CallId(Values.NONE, Values.NONE, 0, time),
          query.choice("step", "next", "previous").equals("next"));
    }
    return id != null
        ? CallFinder.byId(run, id)
        : CallFinder.at(run, query, time, query.span("within", 0));
  }

  /** Gives why they are not known, if they are not. */
  private static @Nullable String writeWaits(RunView run, CallRow call, RowWriter out) {
    Scope span = new Scope(call.start(), call.end(), 1);
    Rows own = new Rows(4);
    run.scan(
        Fact.WAITS,
        Query.between(call.start(), call.end() + 1),
        rows -> {
          for (WaitRow wait = new WaitRow(rows); wait.next(); ) {
            if (wait.rank() == call.rank() && span.overlap(wait.start(), wait.end()) > 0) {
              own.add(
                  span.overlap(wait.start(), wait.end()), wait.end(), wait.kind(), wait.cause());
            }
          }
        });
    String doubt = Doubts.of(run).why(call.rank());
    int longest = own.isEmpty() ? Values.NONE : own.order(0, 1)[own.size() - 1];
    out.seconds(
        own.isEmpty() && doubt != null
            ? Values.UNKNOWN
            : IntStream.range(0, own.size()).mapToLong(row -> own.get(row, 0)).sum());
    if (own.isEmpty()) {
      out.text(null).text(null).seconds(Values.UNKNOWN);
    } else {
      out.text(Wait.KINDS.get(own.id(longest, 2)))
          .text(run.catalog().name(own.get(longest, 3)))
          .seconds(own.get(longest, 1));
    }
    return doubt;
  }
}
