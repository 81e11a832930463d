package io.echogram.server.table.rank;

import static io.echogram.server.table.Column.integer;
import static io.echogram.server.table.Column.text;
import static io.echogram.server.table.Parameter.FROM;
import static io.echogram.server.table.Parameter.RANK;
import static io.echogram.server.table.Parameter.TO;

import io.echogram.analysis.measure.rank.Transfers;
import io.echogram.analysis.measure.rank.Volume;
import io.echogram.analysis.run.Catalog;
import io.echogram.analysis.run.Query;
import io.echogram.analysis.run.RunView;
import io.echogram.analysis.run.Slice;
import io.echogram.server.table.Parameter;
import io.echogram.server.table.RowWriter;
import io.echogram.server.table.Table;
import java.util.List;

/** The transfers table. */
public final class TransfersTable extends Table {
  public TransfersTable() {
    super(
        "transfers",
        "One-sided transfers by origin, target and kind.",
        List.of(
            FROM,
            TO,
            new Parameter("sender", "Only this origin."),
            new Parameter("receiver", "Only this target."),
            RANK),
        List.of(
            text("origin", "The rank that makes the call."),
            text("target", "The rank whose memory it reads or writes."),
            text("kind", "put, get or atomic."),
            integer("transfers", "How many there were."),
            integer("bytes", "Their size.")));
  }

  @Override
  public void write(RunView run, Query query, RowWriter out) {
    Catalog names = run.catalog();
    run.slices(
        Transfers.MEASURE,
        query,
        Slice.Filter.ALL,
        cells -> {
          for (int cell : cells.rows().order(Transfers.ORIGIN, Transfers.TARGET, Transfers.KIND)) {
            Volume volume = Volume.at(cells, cell, Transfers.VOLUME);
            out.text(names.name(cells.get(cell, Transfers.ORIGIN)));
            out.text(names.name(cells.get(cell, Transfers.TARGET)));
            out.text(names.text(cells.get(cell, Transfers.KIND)));
            out.integer(volume.count()).integer(volume.bytes());
          }
        });
  }
}
