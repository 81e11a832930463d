package io.echogram.server.table.time;

import static io.echogram.schemas.Values.UNKNOWN;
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
import io.echogram.analysis.time.CallPaths;
import io.echogram.analysis.time.CallTotals;
import io.echogram.analysis.view.CallId;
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
                "How many calls the row stands for: 1 unless they were merged, or are repeated polls; null for a sampled function."),
            number("busy_s", "The time in those calls."),
            flag(
                "unfinished", "Whether it has not been left, and ends with its rank or the trace."),
            text("path", "The call with its callers, joined by /; null with resolution."),
            text("source", "Its file and line, if the trace tells."),
            number(
                "wait_s",
                "The part of an MPI call in which it waited for another rank; for a series of polls, at the first. Null with resolution, and where the note of balance says that waits are not known."),
            integer(
                "bytes",
                "What an MPI call sends and receives; a nonblocking receive counts where it completes. Null with resolution, and if it moves nothing or the trace has no size."),
            text("id", "For the table call; null with resolution.")));
  }

  @Override
  public boolean isLarge() {
    return true;
  }

  @Override
  public void write(RunView run, Query query, RowWriter out) {

    Catalog names = run.catalog();
    long resolution = query.span("resolution", 0);
    if (resolution > 0) {
      CallIntervals.forEach(
          run,
          query,
          resolution,
          each -> {
            name(names, each.lane(), each.site(), out);
            out.seconds(each.start()).seconds(each.end()).integer(each.depth());
            out.integer(names.isSampled(each.site()) ? UNKNOWN : each.calls())
                .seconds(each.busy())
                .flag(each.unfinished());
            out.text(null)
                .text(names.source(each.site()))
                .seconds(UNKNOWN)
                .integer(UNKNOWN)
                .text(null);
          });
      return;
    }
    CallPaths paths = CallPaths.of(run);
    CallTotals totals = new CallTotals(run);
    out.list(
        CallIntervals.listing(run, query),
        call -> {
          long start = call.start();
          long end = call.end();
          name(names, call.lane(), call.site(), out);
          out.seconds(start).seconds(end).integer(call.depth());
          out.integer(names.isSampled(call.site()) ? UNKNOWN : call.calls()).seconds(end - start);
          out.flag(call.isUnfinished());
          out.text(paths.path(call.site(), call.callers())).text(names.source(call.site()));
          out.seconds(totals.waited(call)).integer(totals.bytes(call)).text(CallId.of(call).text());
        });
  }

  private static void name(Catalog names, int lane, int site, RowWriter out) {
    out.text(names.name(names.lanes().get(lane).getContainer()));
    out.text(names.lanes().get(lane).getName()).text(names.function(site));
  }
}
