package io.echogram.server.table.time;

import io.echogram.analysis.run.Query;
import io.echogram.analysis.run.RunView;
import io.echogram.analysis.time.CallPaths;
import io.echogram.analysis.time.CallTree;
import io.echogram.schemas.Callers;
import io.echogram.server.table.Column;
import io.echogram.server.table.Parameter;
import io.echogram.server.table.RowWriter;
import io.echogram.server.table.Table;
import java.util.List;

/** The call_paths table. */
public final class CallPathsTable extends Table {
  static final Column SAMPLES =
      Column.integer(
          "samples",
          "The samples of call stacks that have the function, itself or as a caller; null if the range has none at all.");

  public static final Column PATH_ID =
      Column.text("path_id", "The path's id, by which the table call finds its calls.");

  public CallPathsTable() {
    super(
        "call_paths",
        "The call tree of each rank, with the waits in it. Callers come before what they call.",
        List.of(
            Parameter.FROM,
            Parameter.TO,
            Parameter.RANK,
            new Parameter("by", "rank (the default), or path to add the ranks up.")),
        List.of(
            Column.text("rank", "The rank; null with by=path."),
            Column.text(
                "path",
                "The call with its callers, outermost first, joined by /; "
                    + Callers.COMPUTING
                    + " for the time outside all that no sample explains."),
            Column.text("source", "Its file and line, if the trace tells."),
            Column.integer(
                "calls",
                "The calls that are under way at any time in the range; null for a sampled function, whose calls are not counted."),
            Column.number("inclusive_s", "With the functions that it calls."),
            Column.number("exclusive_s", "Without them."),
            Column.number("wait_s", "The part of that in which it waited for another rank."),
            Column.note(),
            SAMPLES,
            Column.text("function", "The last of the path."),
            PATH_ID));
  }

  @Override
  public void write(RunView run, Query query, RowWriter out) {
    CallTree.forEach(
        run,
        query,
        query.choice("by", "rank", "path").equals("path"),
        node ->
            out.text(run.catalog().name(node.rank()))
                .text(String.join("/", node.functions()))
                .text(node.source())
                .integer(node.calls())
                .seconds(node.inclusive())
                .seconds(node.exclusive())
                .seconds(node.waiting())
                .text(node.doubt())
                .integer(node.samples().samples())
                .text(node.functions().get(node.functions().size() - 1))
                .text(CallPaths.id(node.functions())));
  }
}
