package io.echogram.server.table.time;

import static io.echogram.server.table.Column.flag;
import static io.echogram.server.table.Column.integer;
import static io.echogram.server.table.Column.number;
import static io.echogram.server.table.Column.text;
import static io.echogram.server.table.Parameter.FROM;
import static io.echogram.server.table.Parameter.RANK;
import static io.echogram.server.table.Parameter.TO;

import io.echogram.analysis.run.Catalog;
import io.echogram.analysis.run.Query;
import io.echogram.analysis.run.RunView;
import io.echogram.analysis.time.CallIntervals;
import io.echogram.server.table.Parameter;
import io.echogram.server.table.RowWriter;
import io.echogram.server.table.Table;
import java.util.List;

/** The states table. */
public final class StatesTable extends Table {
  private static final Parameter RESOLUTION =
      new Parameter(
          "resolution", "Merge the calls that are shorter than this, such as a pixel's time.");

  public StatesTable() {
    super(
        "states",
        "The calls and Paje states that touch the range, in the order entered.",
        List.of(FROM, TO, RANK, RESOLUTION),
        List.of(
            text("rank", "The rank."),
            text("lane", "Its thread, or the Paje state type."),
            text("function", "The function or state; of merged calls, the one that took longest."),
            number("start_s", "Its entry."),
            number("end_s", "Its exit."),
            integer("depth", "How many calls it is inside."),
            integer(
                "calls",
                "How many calls the row stands for: 1 unless they were merged, or are repeated polls."),
            number("busy_s", "The time in those calls."),
            flag(
                "unfinished",
                "Whether it has not been left, and ends with its rank or the trace.")));
  }

  @Override
  public boolean isLarge() {
    return true;
  }

  @Override
  public void write(RunView run, Query query, RowWriter out) {

    long resolution = query.span("resolution", 0);
    if (resolution > 0) {
      CallIntervals.forEach(
          run,
          query,
          resolution,
          each -> {
            name(run.catalog(), each.lane(), each.site(), out);
            out.seconds(each.start()).seconds(each.end()).integer(each.depth());
            out.integer(each.calls()).seconds(each.busy()).flag(each.unfinished());
          });
      return;
    }
    out.list(
        CallIntervals.listing(run, query),
        call -> {
          long start = call.start();
          long end = call.end();
          name(run.catalog(), call.lane(), call.site(), out);
          out.seconds(start).seconds(end).integer(call.depth());
          out.integer(call.calls()).seconds(end - start);
          out.flag(call.isUnfinished());
        });
  }

  private static void name(Catalog names, int lane, int site, RowWriter out) {
    out.text(names.name(names.lanes().get(lane).getContainer()));
    out.text(names.lanes().get(lane).getName()).text(names.function(site));
  }
}
