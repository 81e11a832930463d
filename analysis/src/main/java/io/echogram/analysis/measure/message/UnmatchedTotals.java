package io.echogram.analysis.measure.message;

import static io.echogram.analysis.measure.Cells.Fold.MIN;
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

/** Ends without a partner, by link. The rank that an end does not name is NONE. */
public final class UnmatchedTotals extends Measure {
  public static final UnmatchedTotals MEASURE = new UnmatchedTotals();

  public static final int SENDER = 0;
  public static final int RECEIVER = 1;

  /** 1 for sends, 0 for receives. */
  public static final int SENDS = 2;

  public static final int EXCUSE = 3;
  public static final int ENDS = 4;
  public static final int BYTES = 5;
  public static final int UNSIZED = 6;
  public static final int FIRST_LINE = 7;
  public static final int FIRST_TIME = 8;

  private UnmatchedTotals() {
    super(
        36,
        Set.of(Fact.UNMATCHED),
        List.of(Key.SENDER, Key.RECEIVER, Key.OTHER, Key.TEXT),
        List.of(SUM, SUM, SUM, MIN, MIN));
  }

  @Override
  public void add(Fact fact, Rows rows, Scope scope, Cells cells) {
    for (MessageRow end = new MessageRow(rows); end.next(); ) {
      long time = end.time();
      if (scope.contains(time)) {
        int cell = cells.at(end.sender(), end.receiver(), end.isSend() ? 1 : 0, end.excuse());
        long bytes = end.bytes();
        cells.add(cell, ENDS, 1);
        cells.add(cell, bytes == UNKNOWN ? UNSIZED : BYTES, bytes == UNKNOWN ? 1 : bytes);
        cells.min(cell, FIRST_LINE, end.line());
        cells.min(cell, FIRST_TIME, time);
      }
    }
  }
}
