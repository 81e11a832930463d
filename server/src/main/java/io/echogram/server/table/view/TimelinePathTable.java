package io.echogram.server.table.view;

import static io.echogram.schemas.Values.NONE;
import static io.echogram.server.table.Column.integer;
import static io.echogram.server.table.Column.number;
import static io.echogram.server.table.Parameter.FROM;
import static io.echogram.server.table.Parameter.TO;

import io.echogram.analysis.run.Query;
import io.echogram.analysis.run.RunView;
import io.echogram.server.table.Row;
import io.echogram.server.table.RowWriter;
import io.echogram.server.table.time.CriticalStepsTable;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The timeline_path table. */
public final class TimelinePathTable extends ViewTable {
  private static final int STEPS = 500;

  public TimelinePathTable() {
    super(
        "timeline_path",
        "The critical path on the timeline: critical_steps, thinned to fit the picture.",
        List.of(FROM, TO, Axis.SPAN, Axis.GROUPS),
        List.of(
            number("start_s", "When the path comes to the group."),
            number("end_s", "When it leaves."),
            integer("group", "The group on the lanes' axis; null outside the span.")));
  }

  @Override
  public void write(RunView run, Query query, RowWriter out) {
    Axis axis = Axis.ofLanes(run.catalog(), query);
    Map<String, Integer> ranks = new HashMap<>();
    for (int rank : run.catalog().ranks()) {
      ranks.putIfAbsent(run.catalog().containers().get(rank).getName(), rank);
    }
    Map<String, String> options = Map.of("resolution", Pixels.of(run, query, STEPS).width() + "ns");
    Query thinned =
        new Query(query.from(), query.to(), 0, Query.ANY, Query.ANY, Query.ANY, options);
    for (Row step : new CriticalStepsTable().rows(run, thinned)) {
      out.seconds(step.nanos("start_s"))
          .seconds(step.nanos("end_s"))
          .integer(axis.shown(ranks.getOrDefault(step.text("rank"), NONE)));
    }
  }
}
