package io.echogram.server.table.time;

import static io.echogram.server.table.Column.number;
import static io.echogram.server.table.Column.text;
import static io.echogram.server.table.Parameter.FROM;
import static io.echogram.server.table.Parameter.RANK;
import static io.echogram.server.table.Parameter.TO;

import io.echogram.analysis.path.CriticalPath;
import io.echogram.analysis.path.CriticalPath.Step;
import io.echogram.analysis.run.Query;
import io.echogram.analysis.run.RunView;
import io.echogram.server.table.Parameter;
import io.echogram.server.table.RowWriter;
import io.echogram.server.table.Table;
import java.util.List;

/** The critical_steps table. */
public final class CriticalStepsTable extends Table {
  private static final Parameter RESOLUTION =
      new Parameter(
          "resolution",
          "Merge shorter steps up to this length, under the rank that has most of it.");

  public CriticalStepsTable() {
    super(
        "critical_steps",
        "Which rank a finished run's critical path is on, in time order.",
        List.of(FROM, TO, RANK, RESOLUTION),
        List.of(
            number("start_s", "When the path comes to the rank."),
            number("end_s", "When it leaves."),
            text("rank", "The rank.")));
  }

  @Override
  public void write(RunView run, Query query, RowWriter out) {
    for (Step step :
        CriticalPath.thin(CriticalPath.steps(run, query), query.span("resolution", 1))) {
      if (query.keepsRank(step.rank())) {
        out.seconds(step.start()).seconds(step.end()).text(run.catalog().name(step.rank()));
      }
    }
  }
}
