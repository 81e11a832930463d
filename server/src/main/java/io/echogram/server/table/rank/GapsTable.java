package io.echogram.server.table.rank;

import static io.echogram.analysis.measure.Cells.Fold.SUM;
import static io.echogram.server.table.Column.integer;
import static io.echogram.server.table.Column.number;
import static io.echogram.server.table.Parameter.FROM;
import static io.echogram.server.table.Parameter.RANK;
import static io.echogram.server.table.Parameter.TO;

import io.echogram.analysis.measure.Cells;
import io.echogram.analysis.measure.rank.Gaps;
import io.echogram.analysis.run.Query;
import io.echogram.analysis.run.RunView;
import io.echogram.analysis.run.Slice;
import io.echogram.server.table.RowWriter;
import io.echogram.server.table.Table;
import java.util.List;

/**
 * The gaps table. Empty bins between the first and the last are there, so that it plots as it is.
 */
public final class GapsTable extends Table {
  public GapsTable() {
    super(
        "gaps",
        "A histogram of the times between a rank's sends, receives and collectives.",
        List.of(FROM, TO, RANK),
        List.of(
            number("gap_from_s", "The bin's shortest gap: 0, 1, 2, 5, 10 ns and so on."),
            number("gap_to_s", "Where the next bin begins."),
            integer("count", "The gaps in the bin."),
            number("total_s", "Their length together.")));
  }

  @Override
  public void write(RunView run, Query query, RowWriter out) {
    Cells bins = new Cells(1, List.of(SUM, SUM));
    run.slices(
        Gaps.MEASURE,
        RankFilter.byRank(query),
        Slice.Filter.ALL,
        cells -> {
          for (int cell = 0; cell < cells.size(); cell++) {
            int bin = bins.at(cells.get(cell, Gaps.BIN));
            bins.fold(bin, cells.rows().array(), cell * cells.rows().width() + Gaps.COUNT);
          }
        });
    int[] order = bins.rows().order(0);
    if (order.length == 0) {
      return;
    }
    long last = bins.get(order[order.length - 1], 0);
    for (long bin = bins.get(order[0], 0); bin <= last; bin++) {
      int cell = bins.at(bin);
      out.seconds(Gaps.edge(bin)).seconds(Gaps.edge(bin + 1));
      out.integer(bins.get(cell, 1)).seconds(bins.get(cell, 2));
    }
  }
}
