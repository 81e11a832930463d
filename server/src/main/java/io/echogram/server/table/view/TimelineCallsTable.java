package io.echogram.server.table.view;

import io.echogram.analysis.run.Query;
import io.echogram.analysis.run.RunView;
import io.echogram.analysis.time.CallPaths;
import io.echogram.analysis.view.DrawnCall;
import io.echogram.analysis.view.SingleCall;
import io.echogram.server.table.Column;
import io.echogram.server.table.Parameter;
import io.echogram.server.table.RowWriter;
import io.echogram.server.table.time.CallPathsTable;
import java.util.List;

/** The timeline_calls table. */
public final class TimelineCallsTable extends ViewTable {

  public TimelineCallsTable() {
    super(
        "timeline_calls",
        "The calls that the timeline draws one by one: all in the range if they are at most "
            + DrawnCall.MOST
            + ", else the longest of those that are some pixels wide. None where lanes are grouped.",
        List.of(Parameter.FROM, Parameter.TO, SPAN, GROUPS, ONLY, OPEN),
        List.of(
            Column.text("id", "For the table call."),
            Column.integer("group", "Its row on the lanes' axis."),
            Column.text("function", "The function or state."),
            Column.number("start_s", "Its entry."),
            Column.number("end_s", "Its exit."),
            Column.integer("depth", "How many calls it is inside."),
            Column.text("source", "Its file and line, if the trace tells."),
            CallPathsTable.PATH_ID));
  }

  @Override
  public void write(RunView run, Query query, RowWriter out) {
    for (DrawnCall drawn : DrawnCall.of(run, query)) {
      SingleCall call = drawn.call();
      out.text(call.id().text())
          .integer(drawn.row())
          .text(run.catalog().function(call.site()))
          .seconds(call.start())
          .seconds(call.end())
          .integer(call.depth())
          .text(run.catalog().source(call.site()))
          .text(CallPaths.of(run).id(call.site(), call.callers()));
    }
  }
}
