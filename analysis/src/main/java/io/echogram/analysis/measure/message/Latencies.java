package io.echogram.analysis.measure.message;

import static io.echogram.analysis.measure.Cells.Fold.MAX;
import static io.echogram.analysis.measure.Cells.Fold.MIN;
import static io.echogram.analysis.measure.Cells.Fold.SUM;
import static io.echogram.schemas.Values.UNKNOWN;

import io.echogram.analysis.fact.Fact;
import io.echogram.analysis.fact.MessageRow;
import io.echogram.analysis.measure.Buckets;
import io.echogram.analysis.measure.Cells;
import io.echogram.analysis.measure.Measure;
import io.echogram.analysis.measure.Scope;
import io.echogram.schemas.rows.Rows;
import java.util.List;
import java.util.Set;

/**
 * Messages, bytes and latencies. The last key is the latency's bucket, doubled, plus 1 for messages
 * inside collectives; {@link Traffic} adds the buckets up.
 */
public final class Latencies extends Measure {
  public static final Latencies BY_LINK =
      new Latencies(33, List.of(Key.SENDER, Key.RECEIVER, Key.OTHER));
  public static final Latencies BY_WINDOW_AND_LINK =
      new Latencies(34, List.of(Key.WINDOW, Key.SENDER, Key.RECEIVER, Key.OTHER));
  public static final Latencies BY_WINDOW = new Latencies(35, List.of(Key.WINDOW, Key.OTHER));

  // Counted from the first column after the keys.
  public static final int MESSAGES = 0;
  public static final int BYTES = 1;
  public static final int UNSIZED = 2;

  /** The sum of latencies less their bucket's base, which will not overflow where the sum would. */
  private static final int EXCESS = 3;

  static final int LEAST = 4;
  static final int MOST = 5;

  private Latencies(int shelf, List<Key> keys) {
    super(shelf, Set.of(Fact.MESSAGES), keys, List.of(SUM, SUM, SUM, SUM, MIN, MAX));
  }

  @Override
  public void add(Fact fact, Rows rows, Scope scope, Cells cells) {
    int first = keys().size();
    boolean windowed = isWindowed();
    long window = 0;
    long windowStart = Long.MAX_VALUE;
    for (MessageRow message = new MessageRow(rows); message.next(); ) {
      long received = message.received();
      if (!scope.contains(received)) {
        continue;
      }
      // Neighbours mostly share a window, and dividing longs is slow.
      if (windowed && (received < windowStart || received - windowStart >= scope.width())) {
        window = scope.window(received);
        windowStart = window * scope.width();
      }
      long last = lastKey(message);
      long sender = message.sender();
      long receiver = message.receiver();
      count(
          message,
          cells,
          !windowed
              ? cells.at(sender, receiver, last, 0)
              : first == 2
                  ? cells.at(window, last, 0, 0)
                  : cells.at(window, sender, receiver, last),
          first,
          last);
    }
  }

  /**
   * Adds a message to cells of the shape of {@link #BY_WINDOW_AND_LINK}, whose keys are then its
   * link and a group.
   */
  public static void addGrouped(MessageRow message, long group, Cells cells) {
    long last = lastKey(message);
    count(
        message,
        cells,
        cells.at(message.sender(), message.receiver(), group, last),
        BY_WINDOW_AND_LINK.keys().size(),
        last);
  }

  /** A column of a stored cell of any of these measures, such as {@link #MESSAGES}. */
  public static long get(Rows cells, int cell, int column) {
    return cells.get(cell, cells.width() - (MOST + 1) + column);
  }

  /** The sum of one stored cell's latencies. */
  public static double latency(Rows cells, int cell) {
    return (double) Buckets.base(get(cells, cell, -1) >> 1) * (double) get(cells, cell, MESSAGES)
        + (double) get(cells, cell, EXCESS);
  }

  private static long lastKey(MessageRow message) {
    return 2 * Buckets.of(message.received() - message.sent()) + (message.isCollective() ? 1 : 0);
  }

  private static void count(MessageRow message, Cells cells, int cell, int first, long last) {
    long latency = message.received() - message.sent();
    long bytes = message.bytes();
    cells.add(cell, first + MESSAGES, 1);
    cells.add(cell, first + (bytes == UNKNOWN ? UNSIZED : BYTES), bytes == UNKNOWN ? 1 : bytes);
    cells.add(cell, first + EXCESS, latency - Buckets.base(last >> 1));
    cells.min(cell, first + LEAST, latency);
    cells.max(cell, first + MOST, latency);
  }
}
