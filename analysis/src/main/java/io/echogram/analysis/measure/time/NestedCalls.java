package io.echogram.analysis.measure.time;

import io.echogram.analysis.fact.Fact;
import io.echogram.analysis.measure.Cells;
import io.echogram.analysis.measure.Cells.Fold;
import io.echogram.analysis.measure.Measure;
import io.echogram.analysis.measure.Scope;
import io.echogram.schemas.Values;
import io.echogram.schemas.rows.CallRow;
import io.echogram.schemas.rows.Rows;
import java.util.List;
import java.util.Set;

/**
 * Calls that are inside others, by rank, site and callers. What {@link Profile} has beyond these is
 * the outermost calls, so a trace without nesting costs nothing here.
 */
public final class NestedCalls extends Measure {
  public static final NestedCalls MEASURE = new NestedCalls();

  public static final int RANK = 0;
  public static final int SITE = 1;
  public static final int CALLERS = 2;
  public static final int CALLS = 3;
  public static final int TIME = 4;

  /** The part of the time that is in {@link Profile#INCLUSIVE}. */
  public static final int UNREPEATED = 5;

  private NestedCalls() {
    super(
        84,
        Set.of(Fact.CALLS),
        List.of(Key.RANK, Key.SITE, Key.OTHER),
        List.of(Fold.SUM, Fold.SUM, Fold.SUM));
  }

  @Override
  public void add(Fact fact, Rows rows, Scope scope, Cells cells) {
    for (CallRow call = new CallRow(rows); call.next(); ) {
      if (call.caller() != Values.NONE
          && Profile.touches(call.start(), call.end(), scope.from(), scope.to())) {
        long time = scope.overlap(call.start(), call.end());
        int cell = cells.at(call.rank(), call.site(), call.callers());
        cells.add(cell, CALLS, call.calls());
        cells.add(cell, TIME, time);
        cells.add(cell, UNREPEATED, call.isRecursive() ? 0 : time);
      }
    }
  }
}
