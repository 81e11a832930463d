package io.echogram.server.table.rank;

import static io.echogram.server.table.Column.integer;
import static io.echogram.server.table.Parameter.FROM;
import static io.echogram.server.table.Parameter.RANK;
import static io.echogram.server.table.Parameter.TO;

import io.echogram.analysis.run.Query;
import io.echogram.analysis.run.RunView;
import io.echogram.server.table.RowWriter;
import io.echogram.server.table.Table;
import java.util.List;

/** The overall table. It is no row of the ranks table, whose columns can thus be summed. */
public final class OverallTable extends Table {
  public OverallTable() {
    super(
        "overall",
        "The figures of the ranks table for all ranks together, in one row.",
        List.of(FROM, TO, RANK),
        RankFigures.columnsAfter(integer("ranks", "How many ranks there are.")));
  }

  @Override
  public void write(RunView run, Query query, RowWriter out) {
    RankFigures figures = new RankFigures(run, query);
    figures.writeAll(out.integer(figures.ranks().length));
  }
}
