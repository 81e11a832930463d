package io.echogram.server.table.view;

import io.echogram.analysis.fact.Fact;
import io.echogram.analysis.measure.time.Profile;
import io.echogram.analysis.run.Query;
import io.echogram.analysis.run.RunView;
import io.echogram.schemas.rows.CallRow;
import io.echogram.server.table.Column;
import io.echogram.server.table.Parameter;
import io.echogram.server.table.RowWriter;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;

/** The timeline_calls table. */
public final class TimelineCallsTable extends ViewTable {
  private static final int MOST = 3000;

  /** A call of less than this part of the range has no room for edges. */
  private static final int WIDE = 250;

  public TimelineCallsTable() {
    super(
        "timeline_calls",
        "The calls that the timeline draws one by one: all in the range if they are at most "
            + MOST
            + ", else the longest of those that are some pixels wide. None where lanes are grouped.",
        List.of(Parameter.FROM, Parameter.TO, Axis.SPAN, Axis.GROUPS, Axis.ONLY, Axis.OPEN),
        List.of(
            Column.text("id", "For the table call."),
            Column.integer("group", "Its row on the lanes' axis."),
            Column.text("function", "The function or state."),
            Column.number("start_s", "Its entry."),
            Column.number("end_s", "Its exit."),
            Column.integer("depth", "How many calls it is inside.")));
  }

  private record Drawn(CallId id, int row, int site, long end, int depth) {
    long length() {
      return end - id.start();
    }
  }

  @Override
  public void write(RunView run, Query query, RowWriter out) {
    Axis axis = Axis.ofLanes(run, query);
    if (axis.groups() == 0 || axis.members(0).size() > 1) {
      return;
    }
    long wide = run.duration(query) / WIDE;
    PriorityQueue<Drawn> longest =
        new PriorityQueue<>(
            Comparator.comparingLong(Drawn::length).thenComparing(Drawn::id, CallId.IN_TIME));
    boolean[] crowded = {false};
    run.scan(
        Fact.CALLS,
        query.rangeOnly(),
        rows -> {
          for (CallRow call = new CallRow(rows); call.next(); ) {
            if ((!crowded[0] || call.end() - call.start() >= wide)
                && Profile.touches(call.start(), call.end(), query.from(), query.to())
                && axis.of(call) != Axis.OUTSIDE) {
              longest.add(
                  new Drawn(CallId.of(call), axis.of(call), call.site(), call.end(), call.depth()));
              if (longest.size() > MOST) {
                longest.remove();
                crowded[0] = true;
              }
            }
          }
        });
    longest.stream()
        .filter(call -> !crowded[0] || call.length() >= wide)
        .sorted(Comparator.comparing(Drawn::id, CallId.IN_TIME))
        .forEach(
            call ->
                out.text(call.id.text())
                    .integer(call.row)
                    .text(run.catalog().function(call.site))
                    .seconds(call.id.start())
                    .seconds(call.end)
                    .integer(call.depth));
  }
}
