package io.echogram.server.table.live;

import static io.echogram.server.table.Column.integer;
import static io.echogram.server.table.Column.number;
import static io.echogram.server.table.Column.text;
import static io.echogram.server.table.Parameter.FROM;
import static io.echogram.server.table.Parameter.TO;
import static io.echogram.server.table.Parameter.WINDOW;

import io.echogram.analysis.progress.MainLoop;
import io.echogram.analysis.progress.StepRate;
import io.echogram.analysis.run.Query;
import io.echogram.analysis.run.RunView;
import io.echogram.schemas.Values;
import io.echogram.server.table.Column;
import io.echogram.server.table.RowWriter;
import io.echogram.server.table.Table;
import java.util.List;

/** The progress table. */
public final class ProgressTable extends Table {
  public ProgressTable() {
    super(
        "progress",
        "The steps of the program's main loop, by window. Without a loop, one row says so.",
        List.of(FROM, TO, WINDOW),
        List.of(
            number(
                "window_start_s",
                "The window's start. Unless chosen, it is wide enough for some steps."),
            number("window_end_s", "Its end."),
            integer("steps", "The steps that end in it, each counted once and not for each rank."),
            number("steps_per_s", "Those over the run's time in the window."),
            text("slowest_rank", "The rank with the most time outside communication in a step."),
            text("marker", "The call that marks a step."),
            Column.note()));
  }

  @Override
  public void write(RunView run, Query query, RowWriter out) {
    MainLoop loop = MainLoop.of(run);
    String marker = loop.marker();
    if (marker == null) {
      out.seconds(Values.UNKNOWN).seconds(Values.UNKNOWN).integer(Values.UNKNOWN).real(Double.NaN);
      out.text(null).text(null).text(loop.note());
    }
    for (StepRate rate : StepRate.windows(run, query)) {
      out.seconds(rate.start()).seconds(rate.end()).integer(rate.steps()).real(rate.perSecond());
      out.text(run.catalog().name(rate.slowestRank())).text(marker).text(loop.note());
    }
  }
}
