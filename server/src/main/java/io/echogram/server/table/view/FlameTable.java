package io.echogram.server.table.view;

import io.echogram.analysis.run.Query;
import io.echogram.analysis.run.RunView;
import io.echogram.analysis.time.CallPaths;
import io.echogram.analysis.view.FlameGraph;
import io.echogram.server.table.Column;
import io.echogram.server.table.Parameter;
import io.echogram.server.table.RowWriter;
import java.util.List;

/** The flame table. */
public final class FlameTable extends ViewTable {
  public FlameTable() {
    super(
        "flame",
        "The frames of a flame graph that are wide enough to draw, summed over the ranks. Each comes after its caller.",
        List.of(Parameter.FROM, Parameter.TO, Parameter.RANK),
        List.of(
            Column.integer("depth", "How many frames it is inside."),
            Column.text("function", "The function or state."),
            Column.number("inclusive_s", "Its time, with the functions that it calls."),
            Column.number(
                "wait_s", "The part of its own time in which it waited for another rank."),
            Column.integer("samples", "As in call_paths."),
            Column.text(
                "path_id",
                "Its call path; of a function that is known only as a caller, that of the widest frame in it."),
            Column.text("path_function", "The last function of that path."),
            Column.note()));
  }

  @Override
  public void write(RunView run, Query query, RowWriter out) {
    FlameGraph.forEach(
        run,
        query,
        frame ->
            out.integer(frame.path().size() - 1)
                .text(frame.path().get(frame.path().size() - 1))
                .seconds(frame.time())
                .seconds(frame.waiting())
                .integer(frame.samples())
                .text(CallPaths.id(frame.opens()))
                .text(frame.opens().get(frame.opens().size() - 1))
                .text(frame.doubt()));
  }
}
