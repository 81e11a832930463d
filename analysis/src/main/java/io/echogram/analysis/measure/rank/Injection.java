package io.echogram.analysis.measure.rank;

import static io.echogram.schemas.Values.UNKNOWN;

import io.echogram.analysis.fact.Fact;
import io.echogram.analysis.fact.MessageRow;
import io.echogram.analysis.measure.Cells;
import io.echogram.analysis.measure.Measure;
import io.echogram.analysis.measure.Scope;
import io.echogram.schemas.rows.CollectiveRow;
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
      addEnds(rows, SENT, scope, cells);
      addEnds(rows, RECEIVED, scope, cells);
    }
  }

  private void addEnds(Rows rows, int side, Scope scope, Cells cells) {
    long window = 0;
    long windowStart = Long.MAX_VALUE;
    for (MessageRow message = new MessageRow(rows); message.next(); ) {
      long time = side == SENT ? message.sent() : message.received();
      if (time == UNKNOWN || !scope.contains(time) || message.isCollective()) {
        continue;
      }
      // Neighbours mostly share a window, and dividing longs is slow.
      if (time < windowStart || time - windowStart >= scope.width()) {
        window = scope.window(time);
        windowStart = window * scope.width();
      }
      int rank = side == SENT ? message.sender() : message.receiver();
      count(cells, window, rank, 0, side, message.bytes());
    }
  }

  private void addCalls(Rows rows, Scope scope, Cells cells) {
    for (CollectiveRow call = new CollectiveRow(rows); call.next(); ) {
      long start = call.start();
      if (scope.contains(start)) {
        long window = scope.window(start);
        long rank = call.rank();
        count(cells, window, rank, 1, SENT, call.sentBytes());
        count(cells, window, rank, 1, RECEIVED, call.receivedBytes());
      }
    }
  }

  private void count(Cells cells, long window, long rank, int collective, int side, long size) {
    Volume.add(cells, cells.at(window, rank, bySize ? size : UNKNOWN, collective), side, 1, size);
  }
}
