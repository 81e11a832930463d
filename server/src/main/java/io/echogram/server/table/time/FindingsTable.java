package io.echogram.server.table.time;

import static io.echogram.server.table.Column.text;

import io.echogram.analysis.check.Finding;
import io.echogram.analysis.check.FindingKind;
import io.echogram.analysis.check.Findings;
import io.echogram.analysis.run.Query;
import io.echogram.analysis.run.RunView;
import io.echogram.server.table.Parameter;
import io.echogram.server.table.RowWriter;
import io.echogram.server.table.Table;
import java.util.List;
import java.util.stream.Collectors;

/** The findings table. */
public final class FindingsTable extends Table {
  public FindingsTable() {
    super(
        "findings",
        "What is wrong or slow in the run: errors, warnings and notes, costliest first. A range narrows only the waits, polling, imbalances and I/O.",
        List.of(Parameter.FROM, Parameter.TO),
        List.of(
            text("severity", "error, warning or note. A gap in the recording is a note."),
            text("kind", "A name for scripts, such as deadlock or late_sender."),
            text("message", "What was found."),
            text("evidence", "What in the trace shows it."),
            text("next_step", "What to do about it."),
            text("rank", "The rank to look at first: for waits, the one that they go back to."),
            text("source", "The file and line of the call in which it shows, if the trace tells."),
            text("ranks", "The ranks to look at together, with commas: of a deadlock, its cycle."),
            text("kinds", "Its kind, and the other kinds as which its cause shows, with commas.")));
  }

  @Override
  public void write(RunView run, Query query, RowWriter out) {
    for (Finding each : Findings.of(run, query)) {
      out.text(each.severity().label()).text(each.kind().label()).text(each.message());
      out.text(each.evidence())
          .text(each.nextStep())
          .text(each.rank())
          .text(each.source())
          .text(each.ranks().isEmpty() ? null : String.join(",", each.ranks()))
          .text(each.kinds().stream().map(FindingKind::label).collect(Collectors.joining(",")));
    }
  }
}
