package io.echogram.analysis.measure.progress;

import static io.echogram.analysis.measure.Cells.Fold.MAX;
import static io.echogram.analysis.measure.Cells.Fold.MIN;
import static io.echogram.analysis.measure.Cells.Fold.SUM;
import static io.echogram.schemas.Values.UNKNOWN;

import io.echogram.analysis.fact.Fact;
import io.echogram.analysis.measure.Cells;
import io.echogram.analysis.measure.Measure;
import io.echogram.analysis.measure.Scope;
import io.echogram.schemas.rows.Rows;
import io.echogram.schemas.rows.StepRow;
import java.util.List;
import java.util.Set;

/** The steps of each loop of each lane. */
public final class LoopTotals extends Measure {
  public static final LoopTotals MEASURE = new LoopTotals();

  public static final int LANE = 0;
  public static final int SITE = 1;
  public static final int CALLS_PER_STEP = 2;
  public static final int STEPS = 3;
  public static final int TIME = 4;
  public static final int FIRST = 5;
  public static final int LAST = 6;

  /** A row's end in milliseconds, above its usual step as a short float: the latest is greatest. */
  private static final int LATEST_USUAL = 7;

  private static final int USUAL_BITS = 20;
  private static final int DROPPED_BITS = Float.SIZE - 1 - USUAL_BITS;

  private LoopTotals() {
    super(
        112,
        Set.of(Fact.STEPS),
        List.of(Key.LANE, Key.SITE, Key.OTHER),
        List.of(SUM, SUM, MIN, MAX, MAX));
  }

  /** How long a loop's latest steps took, to three digits; UNKNOWN if none has taken time. */
  public static long usualStep(Cells cells, int cell) {
    long packed = cells.get(cell, LATEST_USUAL);
    return packed == UNKNOWN
        ? UNKNOWN
        : (long) Float.intBitsToFloat((int) (packed & ((1 << USUAL_BITS) - 1)) << DROPPED_BITS);
  }

  @Override
  public void add(Fact fact, Rows rows, Scope scope, Cells cells) {
    for (StepRow row = new StepRow(rows); row.next(); ) {
      if (scope.contains(row.end())) {
        int cell = cells.at(row.lane(), row.site(), row.callsPerStep());
        cells.add(cell, STEPS, row.steps());
        cells.add(cell, TIME, row.end() - row.start());
        cells.min(cell, FIRST, row.start());
        cells.max(cell, LAST, row.end());
        if (row.usual() != UNKNOWN) {
          int usual = Float.floatToIntBits((float) row.usual()) >>> DROPPED_BITS;
          cells.max(cell, LATEST_USUAL, (row.end() / 1_000_000) << USUAL_BITS | usual);
        }
      }
    }
  }
}
