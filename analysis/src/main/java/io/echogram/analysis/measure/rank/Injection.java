package io.echogram.analysis.measure.rank;

import static io.echogram.schemas.Values.UNKNOWN;

import io.echogram.analysis.fact.Fact;
import io.echogram.analysis.fact.Message;
import io.echogram.analysis.measure.Cells;
import io.echogram.analysis.measure.Measure;
import io.echogram.analysis.measure.Scope;
import io.echogram.schemas.rows.Layout;
import io.echogram.schemas.rows.Rows;
import java.util.List;
import java.util.Set;

/** What each rank sends and receives in each window, every end at its own time. */
public final class Injection extends Measure {
  public static final Injection MEASURE = new Injection(50, false);

  /** Not stored, since it can have two cells for every message: queries measure it afresh. */
  public static final Injection BY_SIZE = new Injection(51, true);

  public static final int WINDOW = 0;
  public static final int RANK = 1;

  /** UNKNOWN unless the measure is by size. */
  public static final int SIZE = 2;

  /** 1 for collective calls, 0 for the program's own messages. */
  public static final int COLLECTIVE = 3;

  /** Each is the first column of a {@link Volume}. */
  public static final int SENT = 4;

  public static final int RECEIVED = SENT + Volume.WIDTH;

  private final boolean bySize;

  private Injection(int shelf, boolean bySize) {
    super(
        shelf,
        Set.of(Fact.MESSAGES, Fact.UNMATCHED, Fact.COLLECTIVES),
        List.of(Key.WINDOW, Key.RANK, Key.OTHER, Key.OTHER),
        Volume.folds(2));
    this.bySize = bySize;
  }

  @Override
  public void add(Fact fact, Rows rows, Scope scope, Cells cells) {
    if (fact == Fact.COLLECTIVES) {
      addCalls(rows, scope, cells);
    } else {
      addEnds(rows, Message.SENDER, Message.SENT, SENT, scope, cells);
      addEnds(rows, Message.RECEIVER, Message.RECEIVED, RECEIVED, scope, cells);
    }
  }

  private void addEnds(
      Rows rows, int rankColumn, int timeColumn, int side, Scope scope, Cells cells) {
    long window = 0;
    long windowStart = Long.MAX_VALUE;
    for (int row = 0; row < rows.size(); row++) {
      long time = rows.get(row, timeColumn);
      if (time == UNKNOWN || !scope.contains(time) || Message.isCollective(rows, row)) {
        continue;
      }
      // Neighbours mostly share a window, and dividing longs is slow.
      if (time < windowStart || time - windowStart >= scope.width()) {
        window = scope.window(time);
        windowStart = window * scope.width();
      }
      count(cells, window, rows.get(row, rankColumn), 0, side, rows.get(row, Message.BYTES));
    }
  }

  private void addCalls(Rows rows, Scope scope, Cells cells) {
    for (int row = 0; row < rows.size(); row++) {
      long start = rows.get(row, Layout.Collective.START);
      if (scope.contains(start)) {
        long window = scope.window(start);
        long rank = rows.get(row, Layout.Collective.RANK);
        count(cells, window, rank, 1, SENT, rows.get(row, Layout.Collective.SENT_BYTES));
        count(cells, window, rank, 1, RECEIVED, rows.get(row, Layout.Collective.RECEIVED_BYTES));
      }
    }
  }

  private void count(Cells cells, long window, long rank, int collective, int side, long size) {
    Volume.add(cells, cells.at(window, rank, bySize ? size : UNKNOWN, collective), side, 1, size);
  }
}
