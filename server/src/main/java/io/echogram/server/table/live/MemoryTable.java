package io.echogram.server.table.live;

import static io.echogram.server.table.Column.integer;
import static io.echogram.server.table.Column.number;
import static io.echogram.server.table.Column.text;
import static io.echogram.server.table.Parameter.FROM;
import static io.echogram.server.table.Parameter.RANK;
import static io.echogram.server.table.Parameter.TO;
import static io.echogram.server.table.Parameter.WINDOW;

import io.echogram.analysis.progress.MemoryUse;
import io.echogram.analysis.run.Query;
import io.echogram.analysis.run.RunView;
import io.echogram.server.table.RowWriter;
import io.echogram.server.table.Table;
import java.util.List;

/** The memory table. */
public final class MemoryTable extends Table {
  public MemoryTable() {
    super(
        "memory",
        "The ranks' resident memory, each at its peak in the window. Only the collector reads it.",
        List.of(FROM, TO, WINDOW, RANK),
        List.of(
            number("window_start_s", "The window's start."),
            number("window_end_s", "Its end."),
            integer("total_bytes", "Of all ranks together."),
            integer("mean_bytes", "Of a rank on average."),
            integer("max_bytes", "Of the largest rank."),
            text("largest_rank", "That rank.")));
  }

  @Override
  public void write(RunView run, Query query, RowWriter out) {
    for (MemoryUse use : MemoryUse.windows(run, query)) {
      out.seconds(use.start()).seconds(use.end());
      out.integer(use.total()).integer(use.total() / use.ranks()).integer(use.most());
      out.text(run.catalog().name(use.largestRank()));
    }
  }
}
