package io.echogram.analysis.measure.message;

import static io.echogram.analysis.measure.Cells.Fold.MIN;
import static io.echogram.analysis.measure.Cells.Fold.SUM;
import static io.echogram.schemas.Values.UNKNOWN;

import io.echogram.analysis.fact.Fact;
import io.echogram.analysis.fact.Message;
import io.echogram.analysis.measure.Cells;
import io.echogram.analysis.measure.Measure;
import io.echogram.analysis.measure.Scope;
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

  private Totals() {
    super(32, Set.of(Fact.MESSAGES), List.of(Key.OTHER), List.of(SUM, SUM, MIN, MIN));
  }

  @Override
  public void add(Fact fact, Rows rows, Scope scope, Cells cells) {
    int all = cells.at(ALL);
    for (int row = 0; row < rows.size(); row++) {
      long received = rows.get(row, Message.RECEIVED);
      if (!scope.contains(received)) {
        continue;
      }
      count(rows, row, cells, all);
      if (rows.get(row, Message.BYTES) == UNKNOWN) {
        count(rows, row, cells, cells.at(UNSIZED));
      }
      if (received < rows.get(row, Message.SENT)) {
        count(rows, row, cells, cells.at(RECEIVED_BEFORE_SENT));
      }
      if (rows.get(row, Message.SIZE_DIFFERENCE) != 0) {
        count(rows, row, cells, cells.at(UNEQUAL_SIZES));
      }
      if (Message.isCollective(rows, row)) {
        count(rows, row, cells, cells.at(COLLECTIVE));
      }
    }
  }

  private static void count(Rows rows, int row, Cells cells, int cell) {
    cells.add(cell, MESSAGES, 1);
    cells.add(cell, BYTES, Math.max(0, rows.get(row, Message.BYTES)));
    cells.min(cell, FIRST_LINE, rows.get(row, Message.LINE));
    cells.min(cell, FIRST_TIME, rows.get(row, Message.RECEIVED));
  }
}
