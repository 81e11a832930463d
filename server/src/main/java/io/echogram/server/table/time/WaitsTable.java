package io.echogram.server.table.time;

import static io.echogram.server.table.Column.integer;
import static io.echogram.server.table.Column.number;
import static io.echogram.server.table.Column.text;
import static io.echogram.server.table.Parameter.FROM;
import static io.echogram.server.table.Parameter.RANK;
import static io.echogram.server.table.Parameter.TO;

import io.echogram.analysis.fact.Wait;
import io.echogram.analysis.run.Catalog;
import io.echogram.analysis.run.Query;
import io.echogram.analysis.run.RunView;
import io.echogram.analysis.time.RankWaits;
import io.echogram.server.table.Column;
import io.echogram.server.table.RowWriter;
import io.echogram.server.table.Table;
import java.util.List;

/** The waits table. */
public final class WaitsTable extends Table {

  public WaitsTable() {
    super(
        "waits",
        "How long each rank waited for others, by kind.",
        List.of(FROM, TO, RANK),
        List.of(
            text("rank", "The rank that waited."),
            text("kind", "late_sender, late_receiver, collective, late_root or early_reduce."),
            integer("count", "The calls that waited."),
            number("wait_s", "For how long."),
            text("top_cause", "The rank that it waited for most."),
            number("top_cause_s", "For how long."),
            Column.note()));
  }

  @Override
  public void write(RunView run, Query query, RowWriter out) {
    Catalog names = run.catalog();
    for (RankWaits waits : RankWaits.of(run, query)) {
      out.text(names.name(waits.rank()))
          .text(Wait.KINDS.get(waits.kind()))
          .integer(waits.count())
          .seconds(waits.time());
      out.text(names.name(waits.cause())).seconds(waits.caused()).text(waits.doubt());
    }
  }
}
