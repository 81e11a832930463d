package io.echogram.analysis.measure.rank;

import static io.echogram.analysis.measure.Cells.Fold.REAL_SUM;
import static io.echogram.analysis.measure.Cells.Fold.SUM;
import static io.echogram.schemas.Values.UNKNOWN;

import io.echogram.analysis.fact.Fact;
import io.echogram.analysis.fact.MessageRow;
import io.echogram.analysis.measure.Cells;
import io.echogram.analysis.measure.Measure;
import io.echogram.analysis.measure.Scope;
import io.echogram.schemas.rows.Rows;
import java.util.List;
import java.util.Set;

/**
 * The program's own messages by link and exact size, with their time in transfer. Sizes are binned
 * only when a table is written, since which of them came first must not matter.
 */
public final class Sizes extends Measure {
  public static final Sizes MEASURE = new Sizes();

  public static final int SENDER = 0;
  public static final int RECEIVER = 1;
  public static final int SIZE = 2;

  /** Which ends the trace has: {@link #SENT}, {@link #RECEIVED} or both. */
  public static final int ENDS = 3;

  public static final int MESSAGES = 4;

  /** The messages whose transfer time is known. */
  public static final int TIMED = 5;

  /** Whole nanoseconds in a double, which adds them exactly for 104 days and never overflows. */
  public static final int TRANSFER = 6;

  // A sum of squares passes 2^53 at once. Its two halves stay exact, and so free of order.
  private static final int SQUARES_HIGH = 7;
  private static final int SQUARES_LOW = 8;
  private static final double HALF = 0x1p32;

  public static final int SENT = 1;
  public static final int RECEIVED = 2;

  private Sizes() {
    super(
        48,
        Set.of(Fact.MESSAGES, Fact.UNMATCHED),
        List.of(Key.SENDER, Key.RECEIVER, Key.OTHER, Key.OTHER),
        List.of(SUM, SUM, REAL_SUM, REAL_SUM, SUM));
  }

  /** The sum of a cell's squared transfer times. */
  public static double squares(Rows cells, int cell) {
    return cells.real(cell, SQUARES_HIGH) * HALF + (double) cells.get(cell, SQUARES_LOW);
  }

  @Override
  public void add(Fact fact, Rows rows, Scope scope, Cells cells) {
    for (MessageRow message = new MessageRow(rows); message.next(); ) {
      if (message.isCollective() || !scope.contains(message.time())) {
        continue;
      }
      int ends = fact == Fact.MESSAGES ? SENT | RECEIVED : message.isSend() ? SENT : RECEIVED;
      int cell = cells.at(message.sender(), message.receiver(), message.bytes(), ends);
      cells.add(cell, MESSAGES, 1);
      double transfer = fact == Fact.MESSAGES ? (double) transfer(message) : -1;
      if (transfer >= 0) {
        double square = transfer * transfer;
        double high = Math.floor(square / HALF);
        cells.add(cell, TIMED, 1);
        cells.addReal(cell, TRANSFER, transfer);
        cells.addReal(cell, SQUARES_HIGH, high);
        cells.add(cell, SQUARES_LOW, (long) (square - high * HALF));
      }
    }
  }

  /** From the moment both sides are ready. Negative where their clocks disagree. */
  private static long transfer(MessageRow message) {
    long sender = either(message.sendEntry(), message.sent());
    long receiver = either(message.posted(), message.receiveEntry());
    // UNKNOWN is the least of all longs.
    return message.received() - Math.max(sender, receiver);
  }

  private static long either(long time, long otherwise) {
    return time != UNKNOWN ? time : otherwise;
  }
}
