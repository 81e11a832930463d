package io.echogram.server.table.view;

import io.echogram.analysis.run.Query;
import io.echogram.analysis.run.RunView;
import io.echogram.analysis.view.LongestCalls;
import io.echogram.server.table.Column;
import io.echogram.server.table.RowWriter;
import java.util.List;
import java.util.stream.Stream;

/** The longest_calls table. */
public final class LongestCallsTable extends ViewTable {
  public LongestCallsTable() {
    super(
        "longest_calls",
        "The longest call of each call path and line on each rank. Before them come the calls with the longest wait of each kind.",
        List.of(),
        Stream.of(
                CallColumns.PLACE,
                CallColumns.PATH,
                List.of(Column.text("longest_wait", "The kind of wait, for those first calls.")))
            .flatMap(List::stream)
            .toList());
  }

  @Override
  public void write(RunView run, Query query, RowWriter out) {
    for (LongestCalls.Entry entry : LongestCalls.of(run)) {
      CallColumns.place(run, entry.call(), out);
      CallColumns.path(run, entry.call(), out);
      out.text(entry.longestWait());
    }
  }
}
