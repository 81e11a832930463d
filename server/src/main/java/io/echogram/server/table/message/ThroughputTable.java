package io.echogram.server.table.message;

import static io.echogram.server.table.Parameter.FROM;
import static io.echogram.server.table.Parameter.RANK;
import static io.echogram.server.table.Parameter.RECEIVER;
import static io.echogram.server.table.Parameter.SENDER;
import static io.echogram.server.table.Parameter.TO;
import static io.echogram.server.table.Parameter.TRAFFIC;
import static io.echogram.server.table.Parameter.WINDOW;

import io.echogram.analysis.measure.Cells;
import io.echogram.analysis.measure.Measure;
import io.echogram.analysis.measure.Scope;
import io.echogram.analysis.measure.message.Latencies;
import io.echogram.analysis.measure.message.Traffic;
import io.echogram.analysis.message.MessageFilter;
import io.echogram.analysis.run.Query;
import io.echogram.analysis.run.RunView;
import io.echogram.server.table.RowWriter;
import io.echogram.server.table.Table;
import java.util.List;

/** The throughput table. */
public final class ThroughputTable extends Table {
  private static final Measure MEASURE = Latencies.BY_WINDOW;

  public ThroughputTable() {
    super(
        "throughput",
        "The traffic of all links together, in each window in which something was received.",
        List.of(FROM, TO, WINDOW, SENDER, RECEIVER, RANK, TRAFFIC),
        TrafficColumns.join(
            List.of(
                TrafficColumns.WINDOW,
                TrafficColumns.COUNTS,
                TrafficColumns.RATE,
                TrafficColumns.LATENCIES)));
  }

  @Override
  public void write(RunView run, Query query, RowWriter out) {
    Scope scope = run.scope(query);
    for (Traffic window = new Traffic(MEASURE, cells(run, query)); window.next(); ) {
      TrafficColumns.window(scope, window.key(0), out);
      TrafficColumns.figures(scope, window, out);
    }
  }

  private static Cells cells(RunView run, Query query) {
    boolean allLinks =
        query.sender() == Query.ANY && query.receiver() == Query.ANY && query.rank() == Query.ANY;
    Measure source = allLinks ? MEASURE : Latencies.BY_WINDOW_AND_LINK;
    int keys = source.keys().size();
    Cells sum = MEASURE.newCells();
    run.slices(
        source,
        query,
        MessageFilter.ofCells(source, query),
        cells -> {
          for (int cell = 0; cell < cells.size(); cell++) {
            int into = sum.at(cells.get(cell, 0), cells.get(cell, keys - 1));
            sum.fold(into, cells.rows().array(), cell * cells.rows().width() + keys);
          }
        });
    return sum;
  }
}
