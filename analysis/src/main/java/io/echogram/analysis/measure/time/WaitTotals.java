package io.echogram.analysis.measure.time;

import static io.echogram.analysis.measure.Cells.Fold.MAX;
import static io.echogram.analysis.measure.Cells.Fold.SUM;

import io.echogram.analysis.fact.Fact;
import io.echogram.analysis.fact.Wait;
import io.echogram.analysis.fact.WaitRow;
import io.echogram.analysis.measure.Cells;
import io.echogram.analysis.measure.Measure;
import io.echogram.analysis.measure.Scope;
import io.echogram.schemas.rows.IdColumns;
import io.echogram.schemas.rows.Rows;
import java.util.List;
import java.util.Set;

/** Waits, by the rank that waited, the rank that made it wait, their kind and their call. */
public final class WaitTotals extends Measure {
  public static final WaitTotals MEASURE = new WaitTotals();

  public static final int RANK = 0;
  public static final int CAUSE = 1;
  public static final int KIND = 2;

  /** As {@link Wait#SITE}. */
  public static final int SITE = 3;

  public static final int COUNT = 4;
  public static final int TIME = 5;
  public static final int LONGEST = 6;

  private WaitTotals() {
    super(
        82,
        Set.of(Fact.WAITS),
        List.of(Key.RANK, Key.CONTAINER, Key.OTHER, Key.OTHER),
        List.of(SUM, SUM, MAX));
  }

  @Override
  public IdColumns ids() {
    return Wait.withSite(super.ids(), SITE, KIND);
  }

  @Override
  public void add(Fact fact, Rows rows, Scope scope, Cells cells) {
    for (WaitRow wait = new WaitRow(rows); wait.next(); ) {
      long time = scope.overlap(wait.start(), wait.end());
      if (time > 0) {
        int cell = cells.at(wait.rank(), wait.cause(), wait.kind(), wait.site());
        cells.add(cell, COUNT, 1);
        cells.add(cell, TIME, time);
        cells.max(cell, LONGEST, time);
      }
    }
  }
}
