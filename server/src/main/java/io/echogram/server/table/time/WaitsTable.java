package io.echogram.server.table.time;

import static io.echogram.analysis.measure.Cells.Fold.SUM;
import static io.echogram.server.table.Column.integer;
import static io.echogram.server.table.Column.number;
import static io.echogram.server.table.Column.text;
import static io.echogram.server.table.Parameter.FROM;
import static io.echogram.server.table.Parameter.RANK;
import static io.echogram.server.table.Parameter.TO;

import io.echogram.analysis.measure.Cells;
import io.echogram.analysis.measure.time.WaitTotals;
import io.echogram.analysis.run.Catalog;
import io.echogram.analysis.run.Query;
import io.echogram.analysis.run.RunView;
import io.echogram.analysis.time.LinkWaits;
import io.echogram.server.table.RowWriter;
import io.echogram.server.table.Table;
import java.util.List;

/** The waits table. */
public final class WaitsTable extends Table {
  private static final int COUNT = 2;
  private static final int TIME = 3;
  private static final int CAUSE = 4;
  private static final int CAUSED = 5;

  public WaitsTable() {
    super(
        "waits",
        "How long each rank waited for others, by kind.",
        List.of(FROM, TO, RANK),
        List.of(
            text("rank", "The rank that waited."),
            text("kind", "late_sender, late_receiver or collective."),
            integer("count", "The calls that waited."),
            number("wait_s", "For how long."),
            text("top_cause", "The rank that it waited for most."),
            number("top_cause_s", "For how long.")));
  }

  @Override
  public void write(RunView run, Query query, RowWriter out) {
    Cells sums = new Cells(2, List.of(SUM, SUM, SUM, SUM));
    LinkWaits.forEach(
        run,
        query,
        link -> {
          int cell = sums.at(link.rank(), link.kind());
          sums.add(cell, COUNT, link.count());
          sums.add(cell, TIME, link.time());
          if (link.time() > sums.get(cell, CAUSED)) {
            sums.set(cell, CAUSE, link.cause());
            sums.set(cell, CAUSED, link.time());
          }
        });
    Catalog names = run.catalog();
    for (int cell : sums.rows().order(0, 1)) {
      out.text(names.name(sums.get(cell, 0))).text(WaitTotals.KINDS.get(sums.rows().id(cell, 1)));
      out.integer(sums.get(cell, COUNT)).seconds(sums.get(cell, TIME));
      out.text(names.name(sums.get(cell, CAUSE))).seconds(sums.get(cell, CAUSED));
    }
  }
}
