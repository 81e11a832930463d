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
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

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
    for (Step step : thin(CriticalPath.steps(run, query), query.span("resolution", 1))) {
      if (query.keepsRank(step.rank())) {
        out.seconds(step.start()).seconds(step.end()).text(run.catalog().name(step.rank()));
      }
    }
  }

  private static List<Step> thin(List<Step> steps, long resolution) {
    List<Step> thinned = new ArrayList<>();
    Map<Integer, Long> times = new TreeMap<>();
    for (int next = 0; next < steps.size(); times.clear()) {
      long start = steps.get(next).start();
      long end;
      do {
        Step step = steps.get(next++);
        times.merge(step.rank(), step.end() - step.start(), Long::sum);
        end = step.end();
      } while (end - start < resolution
          && next < steps.size()
          && steps.get(next).end() - end < resolution);
      int rank = Collections.max(times.entrySet(), Map.Entry.comparingByValue()).getKey();
      if (!thinned.isEmpty() && thinned.get(thinned.size() - 1).rank() == rank) {
        start = thinned.remove(thinned.size() - 1).start();
      }
      thinned.add(new Step(start, end, rank));
    }
    return thinned;
  }
}
