package io.echogram.server.table.rank;

import static io.echogram.server.table.Column.text;
import static io.echogram.server.table.Parameter.FROM;
import static io.echogram.server.table.Parameter.RANK;
import static io.echogram.server.table.Parameter.TO;

import io.echogram.analysis.run.Query;
import io.echogram.analysis.run.RunView;
import io.echogram.server.table.RowWriter;
import io.echogram.server.table.Table;
import java.util.List;

/** The ranks table. */
public final class RanksTable extends Table {
  public RanksTable() {
    super(
        "ranks",
        "What each rank sends and receives, the gaps between its network events, and its flops.",
        List.of(FROM, TO, RANK),
        RankFigures.columnsAfter(text("rank", "The rank.")));
  }

  @Override
  public void write(RunView run, Query query, RowWriter out) {
    RankFigures figures = new RankFigures(run, query);
    for (int rank : figures.ranks()) {
      figures.writeRank(rank, out.text(run.catalog().name(rank)));
    }
  }
}
