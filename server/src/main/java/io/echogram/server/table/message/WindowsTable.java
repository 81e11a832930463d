package io.echogram.server.table.message;

import static io.echogram.server.table.Parameter.FROM;
import static io.echogram.server.table.Parameter.RANK;
import static io.echogram.server.table.Parameter.RECEIVER;
import static io.echogram.server.table.Parameter.SENDER;
import static io.echogram.server.table.Parameter.TO;
import static io.echogram.server.table.Parameter.TRAFFIC;
import static io.echogram.server.table.Parameter.WINDOW;

import io.echogram.analysis.measure.Measure;
import io.echogram.analysis.measure.Scope;
import io.echogram.analysis.measure.message.Latencies;
import io.echogram.analysis.measure.message.Traffic;
import io.echogram.analysis.message.MessageFilter;
import io.echogram.analysis.run.Catalog;
import io.echogram.analysis.run.Query;
import io.echogram.analysis.run.RunView;
import io.echogram.server.table.RowWriter;
import io.echogram.server.table.Table;
import java.util.List;

/** The windows table. */
public final class WindowsTable extends Table {
  private static final Measure MEASURE = Latencies.BY_WINDOW_AND_LINK;

  public WindowsTable() {
    super(
        "windows",
        "Each link's traffic in each window in which it received something.",
        List.of(FROM, TO, WINDOW, SENDER, RECEIVER, RANK, TRAFFIC),
        TrafficColumns.join(
            List.of(
                TrafficColumns.WINDOW,
                TrafficColumns.LINK,
                TrafficColumns.COUNTS,
                TrafficColumns.RATE,
                TrafficColumns.LATENCIES)));
  }

  @Override
  public void write(RunView run, Query query, RowWriter out) {
    Scope scope = run.scope(query);
    Catalog names = run.catalog();
    run.slices(
        MEASURE,
        query,
        MessageFilter.ofCells(MEASURE, query),
        cells -> {
          for (Traffic link = new Traffic(MEASURE, cells); link.next(); ) {
            TrafficColumns.window(scope, link.key(0), out);
            out.text(names.name(link.key(1))).text(names.name(link.key(2)));
            TrafficColumns.figures(scope, link, out);
          }
        });
  }
}
