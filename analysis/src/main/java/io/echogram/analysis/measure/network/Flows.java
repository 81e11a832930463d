package io.echogram.analysis.measure.network;

import static io.echogram.analysis.measure.Cells.Fold.SUM;
import static io.echogram.schemas.Values.NONE;

import io.echogram.analysis.fact.Fact;
import io.echogram.analysis.fact.MessageRow;
import io.echogram.analysis.measure.Cells;
import io.echogram.analysis.measure.Measure;
import io.echogram.analysis.measure.Scope;
import io.echogram.schemas.avro.TraitKind;
import io.echogram.schemas.rows.Rows;
import java.util.List;
import java.util.Set;

/**
 * What each link had in transfer in each window.
 *
 * <p>When many links have long transfers at once, the cells outnumber the messages hundreds of
 * times. Such a batch leaves only a cell without ranks in each window, which sends the query to the
 * messages themselves.
 */
public final class Flows extends Measure {
  public static final Flows MEASURE = new Flows();

  private static final int WINDOW = 0;
  private static final int SENDER = 1;
  private static final int RECEIVER = 2;
  private static final int MESSAGES = 3;
  private static final int UNSIZED = 4;
  private static final int BYTES = 5;
  private static final int NANOS = 6;

  /** How many more cells than messages a batch may have. */
  private static final int SPARE_CELLS = 1 << 16;

  private Flows() {
    super(
        64,
        Set.of(Fact.MESSAGES),
        List.of(Key.ROUND_WINDOW, Key.SENDER, Key.RECEIVER),
        List.of(SUM, SUM, SUM, SUM));
  }

  /**
   * Hands a stored cell to a sink. Gives false if it stands for cells that were too many to keep.
   */
  public static boolean replay(Rows cells, int cell, Transit.Sink sink) {
    if (cells.get(cell, SENDER) == NONE) {
      return false;
    }
    sink.add(
        cells.get(cell, WINDOW),
        cells.get(cell, SENDER),
        cells.get(cell, RECEIVER),
        cells.get(cell, MESSAGES),
        cells.get(cell, UNSIZED),
        cells.get(cell, BYTES),
        cells.get(cell, NANOS));
    return true;
  }

  @Override
  public TraitKind neededTrait() {
    return TraitKind.HOST;
  }

  @Override
  public void add(Fact fact, Rows rows, Scope scope, Cells cells) {
    Transit.Sink sink =
        (window, sender, receiver, messages, unsized, bytes, nanos) -> {
          int cell = cells.at(window, sender, receiver);
          cells.add(cell, MESSAGES, messages);
          cells.add(cell, UNSIZED, unsized);
          cells.add(cell, BYTES, bytes);
          cells.add(cell, NANOS, nanos);
        };
    for (MessageRow message = new MessageRow(rows); message.next(); ) {
      Transit.spread(message, scope, sink);
      if (cells.size() > rows.size() + SPARE_CELLS) {
        giveUp(rows, scope, cells);
        return;
      }
    }
  }

  private static void giveUp(Rows rows, Scope scope, Cells cells) {
    long first = Long.MAX_VALUE;
    long last = Long.MIN_VALUE;
    for (MessageRow message = new MessageRow(rows); message.next(); ) {
      first = Math.min(first, scope.firstWindow(Transit.start(message)));
      last = Math.max(last, scope.lastWindow(message.received() + 1));
    }
    cells.clear();
    for (long window = first; window <= last; window++) {
      cells.at(window, NONE, NONE);
    }
  }
}
