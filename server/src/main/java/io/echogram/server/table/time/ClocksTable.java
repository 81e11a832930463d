package io.echogram.server.table.time;

import static io.echogram.server.table.Column.flag;
import static io.echogram.server.table.Column.number;
import static io.echogram.server.table.Column.text;
import static io.echogram.server.table.Parameter.RANK;

import io.echogram.analysis.clock.Clocks;
import io.echogram.analysis.run.Query;
import io.echogram.analysis.run.RunView;
import io.echogram.server.table.RowWriter;
import io.echogram.server.table.Table;
import java.util.List;

/** The clocks table. */
public final class ClocksTable extends Table {
  public ClocksTable() {
    super(
        "clocks",
        "Each rank's clock offset, estimated from the messages and collectives of the whole run.",
        List.of(RANK),
        List.of(
            text("rank", "The rank."),
            number("offset_s", "How far its clock was ahead of the first rank's, as recorded."),
            number(
                "uncertainty_s",
                "How far off that can be; null if nothing bounds it or all are 0."),
            flag("corrected", "Whether the offset has been taken off this run's stamps.")));
  }

  @Override
  public void write(RunView run, Query query, RowWriter out) {
    Clocks clocks = Clocks.of(run);
    for (int rank : run.catalog().ranks()) {
      if (query.keepsRank(rank)) {
        out.text(run.catalog().name(rank)).seconds(clocks.offset(rank));
        out.seconds(clocks.uncertainty(rank)).flag(clocks.areCorrected());
      }
    }
  }
}
