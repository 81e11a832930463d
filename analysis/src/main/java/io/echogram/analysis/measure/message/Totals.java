package io.echogram.analysis.measure.message;

import static io.echogram.analysis.measure.Cells.Fold.MIN;
import static io.echogram.analysis.measure.Cells.Fold.SUM;
import static io.echogram.schemas.Values.UNKNOWN;

import io.echogram.analysis.fact.Fact;
import io.echogram.analysis.fact.MessageRow;
import io.echogram.analysis.measure.Cells;
import io.echogram.analysis.measure.Measure;
import io.echogram.analysis.measure.Scope;
import io.echogram.schemas.rows.Layout;
import io.echogram.schemas.rows.Rows;
import java.util.List;
import java.util.Set;

/** All messages, and those with something odd about them, each with where the first one is. */
public final class Totals extends Measure {
  public static final Totals MEASURE = new Totals();

  public static final int KIND = 0;
  public static final int MESSAGES = 1;
  public static final int BYTES = 2;
  public static final int FIRST_LINE = 3;
  public static final int FIRST_TIME = 4;

  public static final int ALL = 0;
  public static final int UNSIZED = 1;
  public static final int RECEIVED_BEFORE_SENT = 2;
  public static final int UNEQUAL_SIZES = 3;
  public static final int COLLECTIVE = 4;
  public static final int ID_ON_ONE_END = 5;

  private Totals() {
    super(32, Set.of(Fact.MESSAGES), List.of(Key.OTHER), List.of(SUM, SUM, MIN, MIN));
  }

  @Override
  public void add(Fact fact, Rows rows, Scope scope, Cells cells) {
    int all = cells.at(ALL);
    for (MessageRow message = new MessageRow(rows); message.next(); ) {
      if (!scope.contains(message.received())) {
        continue;
      }
      count(message, cells, all);
      if (message.bytes() == UNKNOWN) {
        count(message, cells, cells.at(UNSIZED));
      }
      if (message.received() < message.sent()) {
        count(message, cells, cells.at(RECEIVED_BEFORE_SENT));
      }
      if (message.sizeDifference() != 0) {
        count(message, cells, cells.at(UNEQUAL_SIZES));
      }
      if ((message.flags() & Layout.End.LOOSE) != 0) {
        count(message, cells, cells.at(ID_ON_ONE_END));
      }
      if (message.isCollective()) {
        count(message, cells, cells.at(COLLECTIVE));
      }
    }
  }

  private static void count(MessageRow message, Cells cells, int cell) {
    cells.add(cell, MESSAGES, 1);
    cells.add(cell, BYTES, Math.max(0, message.bytes()));
    cells.min(cell, FIRST_LINE, message.line());
    cells.min(cell, FIRST_TIME, message.received());
  }
}
