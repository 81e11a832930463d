package io.echogram.analysis.measure.time;

import io.echogram.analysis.fact.Fact;
import io.echogram.analysis.fact.WaitRow;
import io.echogram.analysis.measure.Cells;
import io.echogram.analysis.measure.Cells.Fold;
import io.echogram.analysis.measure.Measure;
import io.echogram.analysis.measure.Scope;
import io.echogram.schemas.rows.Rows;
import java.util.List;
import java.util.Set;

/** Waits, by rank, the call that waited, its callers, and their kind. */
public final class WaitPlaces extends Measure {
  public static final WaitPlaces MEASURE = new WaitPlaces();

  public static final int RANK = 0;
  public static final int SITE = 1;
  public static final int CALLERS = 2;
  public static final int KIND = 3;
  public static final int TIME = 4;

  private WaitPlaces() {
    super(
        85,
        Set.of(Fact.WAITS),
        List.of(Key.RANK, Key.SITE, Key.OTHER, Key.OTHER),
        List.of(Fold.SUM));
  }

  @Override
  public void add(Fact fact, Rows rows, Scope scope, Cells cells) {
    for (WaitRow wait = new WaitRow(rows); wait.next(); ) {
      long time = scope.overlap(wait.start(), wait.end());
      if (time > 0) {
        cells.add(cells.at(wait.rank(), wait.callSite(), wait.callers(), wait.kind()), TIME, time);
      }
    }
  }
}
