package io.echogram.server.table.rank;

import static io.echogram.server.table.Column.number;
import static io.echogram.server.table.Column.text;
import static io.echogram.server.table.Parameter.FROM;
import static io.echogram.server.table.Parameter.TO;

import io.echogram.analysis.run.Catalog;
import io.echogram.analysis.run.Query;
import io.echogram.analysis.run.RunView;
import io.echogram.analysis.time.Marks;
import io.echogram.server.table.Parameter;
import io.echogram.server.table.RowWriter;
import io.echogram.server.table.Table;
import java.util.List;

/** The marks table. */
public final class MarksTable extends Table {
  public MarksTable() {
    super(
        "marks",
        "Paje's events without duration, in the order of time.",
        List.of(FROM, TO, new Parameter("rank", "Only this container.")),
        List.of(
            number("time_s", "When it happened."),
            text("container", "Where it happened."),
            text("type", "The event type."),
            text("value", "The event's value.")));
  }

  @Override
  public void write(RunView run, Query query, RowWriter out) {
    Catalog names = run.catalog();
    out.list(
        Marks.of(run, query),
        mark ->
            out.seconds(mark.time())
                .text(names.name(mark.container()))
                .text(names.text(mark.type()))
                .text(names.text(mark.value())));
  }
}
