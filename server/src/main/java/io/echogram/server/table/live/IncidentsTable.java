package io.echogram.server.table.live;

import static io.echogram.server.table.Column.number;
import static io.echogram.server.table.Column.text;

import io.echogram.analysis.check.Finding;
import io.echogram.analysis.check.Incident;
import io.echogram.analysis.check.Incidents;
import io.echogram.analysis.run.Query;
import io.echogram.analysis.run.RunView;
import io.echogram.server.table.RowWriter;
import io.echogram.server.table.Table;
import java.util.List;

/** The incidents table. */
public final class IncidentsTable extends Table {
  public IncidentsTable() {
    super(
        "incidents",
        "The findings that belong to a span of the run, in order of time.",
        List.of(),
        List.of(
            text("kind", "slowdown, stalled or memory_growth; in a running job also deadlock."),
            text("status", "ongoing or over."),
            number("start_s", "When it began."),
            number("end_s", "When it ended, or how far it is known to have lasted."),
            text("rank", "The rank to look at first."),
            text("message", "What happened."),
            text("evidence", "What in the trace shows it."),
            text("next_step", "What to do about it.")));
  }

  @Override
  public void write(RunView run, Query query, RowWriter out) {
    for (Incident each : Incidents.of(run)) {
      Finding finding = each.finding();
      out.text(finding.kind().label()).text(each.ongoing() ? "ongoing" : "over");
      out.seconds(each.start()).seconds(each.end()).text(finding.rank());
      out.text(finding.message()).text(finding.evidence()).text(finding.nextStep());
    }
  }
}
