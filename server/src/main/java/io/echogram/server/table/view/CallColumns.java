package io.echogram.server.table.view;

import io.echogram.analysis.run.Catalog;
import io.echogram.analysis.run.RunView;
import io.echogram.analysis.time.CallPaths;
import io.echogram.analysis.view.SingleCall;
import io.echogram.schemas.Callers;
import io.echogram.schemas.Values;
import io.echogram.server.table.Column;
import io.echogram.server.table.RowWriter;
import io.echogram.server.table.time.CallPathsTable;
import java.util.List;
import java.util.Objects;

/** What the tables of single calls have in common. */
final class CallColumns {
  /** Names can hold slashes, so only this form can be taken apart. */
  static final String STACK = "The same path with one function on each line.";

  static final List<Column> PLACE =
      List.of(
          Column.text("id", "Its id."),
          Column.text("rank", "Its rank."),
          Column.text("lane", "Its thread, or the Paje state type."),
          Column.text(
              "function",
              "The function or state; " + Callers.COMPUTING + " for a stretch outside all."),
          Column.text("path", "With its callers."),
          Column.text(
              "source",
              "Its file and line, if the trace tells; of such a stretch, those of the call that ends it."),
          Column.number("start_s", "Its entry."),
          Column.number("end_s", "Its exit."),
          Column.integer("depth", "How many calls it is inside."),
          Column.integer(
              "calls",
              "More than 1 for repeated polls, 0 for such a stretch, and null for a sampled function."),
          Column.flag("unfinished", "Whether it has not been left."));

  static final List<Column> PATH = List.of(Column.text("stack", STACK), CallPathsTable.PATH_ID);

  private CallColumns() {}

  static void place(RunView run, SingleCall call, RowWriter out) {
    Catalog names = run.catalog();
    out.text(call.id().text())
        .text(names.name(call.rank()))
        .text(names.lanes().get(call.id().lane()).getName())
        .text(Objects.requireNonNullElse(names.function(call.site()), Callers.COMPUTING))
        .text(CallPaths.of(run).path(call.site(), call.callers()))
        .text(names.source(call.sourceSite()));
    out.seconds(call.start())
        .seconds(call.end())
        .integer(call.depth())
        .integer(names.isSampled(call.site()) ? Values.UNKNOWN : call.calls())
        .flag(call.unfinished());
  }

  static void path(RunView run, SingleCall call, RowWriter out) {
    out.text(stack(run, call.site(), call.callers()))
        .text(CallPaths.of(run).id(call.site(), call.callers()));
  }

  static String stack(RunView run, int site, long callers) {
    return String.join("\n", CallPaths.of(run).functions(site, callers));
  }
}
