package io.echogram.server.table.view;

import io.echogram.analysis.path.CriticalPath;
import io.echogram.analysis.run.Catalog;
import io.echogram.analysis.run.Query;
import io.echogram.analysis.run.RunView;
import io.echogram.analysis.time.CallPaths;
import io.echogram.analysis.view.CallFinder;
import io.echogram.analysis.view.CallId;
import io.echogram.analysis.view.CallWaits;
import io.echogram.schemas.Values;
import io.echogram.schemas.rows.CallRow;
import io.echogram.server.table.Column;
import io.echogram.server.table.Parameter;
import io.echogram.server.table.RowWriter;
import java.util.List;

/** The call table. */
public final class CallTable extends ViewTable {

  public CallTable() {
    super(
        "call",
        "All about one call: that with an id, that of a rank at a time, or a function's next or previous from there. No row if there is none.",
        List.of(
            CALL,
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
            Column.integer("calls", "More than 1 for repeated polls; null for a sampled function."),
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
    CallRow call = CallFinder.find(run, query);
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
        .integer(names.isSampled(call.site()) ? Values.UNKNOWN : call.calls())
        .flag(call.isUnfinished());
    CallWaits waits = CallWaits.of(run, call);
    out.seconds(waits.time())
        .text(waits.kind())
        .text(names.name(waits.cause()))
        .seconds(waits.until());
    CriticalPath.Step before = CriticalPath.before(run, call);
    out.text(before == null ? null : names.name(before.rank()))
        .seconds(before == null ? Values.UNKNOWN : before.end())
        .text(waits.whyUnknown());
  }
}
