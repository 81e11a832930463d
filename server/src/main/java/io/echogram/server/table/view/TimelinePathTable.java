package io.echogram.server.table.view;

import static io.echogram.server.table.Column.integer;
import static io.echogram.server.table.Column.number;
import static io.echogram.server.table.Parameter.FROM;
import static io.echogram.server.table.Parameter.TO;

import io.echogram.analysis.path.CriticalPath;
import io.echogram.analysis.run.Query;
import io.echogram.analysis.run.RunView;
import io.echogram.analysis.view.Axis;
import io.echogram.analysis.view.Pixels;
import io.echogram.server.table.RowWriter;
import java.util.List;

/** The timeline_path table. */
public final class TimelinePathTable extends ViewTable {
  private static final int STEPS = 500;

  public TimelinePathTable() {
    super(
        "timeline_path",
        "The critical path on the timeline: critical_steps, thinned to fit the picture.",
        List.of(FROM, TO, SPAN, GROUPS, ONLY, OPEN),
        List.of(
            number("start_s", "When the path comes to the group."),
            number("end_s", "When it leaves."),
            integer("group", "The group on the lanes' axis; null outside the span.")));
  }

  @Override
  public void write(RunView run, Query query, RowWriter out) {
    Axis axis = Axis.ofLanes(run, query);
    for (CriticalPath.Step step :
        CriticalPath.thin(CriticalPath.steps(run, query), Pixels.of(run, query, STEPS).width())) {
      out.seconds(step.start()).seconds(step.end()).integer(axis.shown(step.rank()));
    }
  }
}
