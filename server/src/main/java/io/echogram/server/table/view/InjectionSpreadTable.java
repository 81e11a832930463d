package io.echogram.server.table.view;

import static io.echogram.analysis.measure.Cells.Fold.MAX;
import static io.echogram.analysis.measure.Cells.Fold.SUM;
import static io.echogram.schemas.Values.UNKNOWN;
import static io.echogram.server.table.Column.number;
import static io.echogram.server.table.Parameter.FROM;
import static io.echogram.server.table.Parameter.RANK;
import static io.echogram.server.table.Parameter.TO;
import static io.echogram.server.table.Parameter.WINDOW;

import io.echogram.analysis.measure.Cells;
import io.echogram.analysis.measure.Scope;
import io.echogram.analysis.measure.rank.Injection;
import io.echogram.analysis.measure.rank.Volume;
import io.echogram.analysis.run.Query;
import io.echogram.analysis.run.RunView;
import io.echogram.server.table.RowWriter;
import java.util.List;

/** The injection_spread table. */
public final class InjectionSpreadTable extends ViewTable {
  private static final int MESSAGES = 1;
  private static final int MOST_MESSAGES = 2;
  private static final int BYTES = 3;
  private static final int MOST_BYTES = 4;

  // The columns of one rank in one window.
  private static final int SENT_MESSAGES = 2;
  private static final int SENT_BYTES = 3;
  private static final int SENT_LARGEST = 4;
  private static final long CELLS_AT_ONCE = 600_000;

  public InjectionSpreadTable() {
    super(
        "injection_spread",
        "What ranks send in each window, as in injection: their mean, and the most of any one.",
        List.of(FROM, TO, WINDOW, RANK),
        List.of(
            number("window_start_s", "The window's start, a multiple of its width."),
            number("window_end_s", "Its end, which it does not include."),
            number("mean_messages_per_s", "Sends and collective calls, over all the run's ranks."),
            number("max_messages_per_s", "Those of the rank that has most."),
            number("mean_bytes_per_s", "Their size, where the trace tells."),
            number("max_bytes_per_s", "That of the rank that sends most bytes.")));
  }

  @Override
  public void write(RunView run, Query query, RowWriter out) {
    Cells windows = new Cells(1, List.of(SUM, MAX, SUM, MAX));
    Scope scope = run.scope(query);
    int ranks = query.rank() == Query.ANY ? run.catalog().ranks().length : 1;
    double cells = (run.duration(query) / (double) scope.width() + 2) * ranks;
    long passes = 1 + (long) Math.min(cells, (double) run.state().getEvents()) / CELLS_AT_ONCE;
    for (long pass = 0; pass < passes; pass++) {
      add(sent(run, query, pass, passes), windows);
    }
    for (int row : windows.rows().order(0)) {
      long window = windows.get(row, 0);
      double seconds = (scope.endOf(window) - scope.startOf(window)) / 1e9;
      double ifSized = windows.get(row, MOST_BYTES) == UNKNOWN ? Double.NaN : seconds;
      out.seconds(window * scope.width())
          .seconds((window + 1) * scope.width())
          .real(windows.get(row, MESSAGES) / seconds / ranks)
          .real(windows.get(row, MOST_MESSAGES) / seconds)
          .real(windows.get(row, BYTES) / ifSized / ranks)
          .real(windows.get(row, MOST_BYTES) / ifSized);
    }
  }

  /** What each rank sends, in one share of the windows. */
  private static Cells sent(RunView run, Query query, long pass, long passes) {
    Cells sent = new Cells(2, List.of(SUM, SUM, MAX));
    run.unmerged(
        Injection.MEASURE,
        query,
        (rows, row) -> {
          long window = rows.get(row, Injection.WINDOW);
          long count = rows.get(row, Injection.SENT);
          if (count > 0 && (passes == 1 || Math.floorMod(window, passes) == pass)) {
            int cell = sent.at(window, rows.get(row, Injection.RANK));
            sent.add(cell, SENT_MESSAGES, count);
            sent.add(cell, SENT_BYTES, rows.get(row, Injection.SENT + Volume.BYTES));
            sent.max(cell, SENT_LARGEST, rows.get(row, Injection.SENT + Volume.LARGEST));
          }
        });
    return sent;
  }

  private static void add(Cells sent, Cells windows) {
    for (int cell = 0; cell < sent.size(); cell++) {
      int row = windows.at(sent.get(cell, 0));
      windows.add(row, MESSAGES, sent.get(cell, SENT_MESSAGES));
      windows.max(row, MOST_MESSAGES, sent.get(cell, SENT_MESSAGES));
      if (sent.get(cell, SENT_LARGEST) != UNKNOWN) {
        windows.add(row, BYTES, sent.get(cell, SENT_BYTES));
        windows.max(row, MOST_BYTES, sent.get(cell, SENT_BYTES));
      }
    }
  }
}
