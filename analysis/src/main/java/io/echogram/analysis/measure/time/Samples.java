package io.echogram.analysis.measure.time;

import io.echogram.analysis.fact.Fact;
import io.echogram.analysis.measure.Cells;
import io.echogram.analysis.measure.Cells.Fold;
import io.echogram.analysis.measure.Measure;
import io.echogram.analysis.measure.Scope;
import io.echogram.schemas.rows.Rows;
import io.echogram.schemas.rows.SampleRow;
import java.util.List;
import java.util.Set;

/** Samples of call stacks, by rank, innermost function, callers and line. */
public final class Samples extends Measure {
  public static final Samples MEASURE = new Samples();

  public static final int RANK = 0;
  public static final int SITE = 1;
  public static final int CALLERS = 2;
  public static final int LINE = 3;
  public static final int COUNT = 4;

  /** The time for which they found the thread blocked. */
  public static final int BLOCKED = 5;

  private Samples() {
    super(
        95,
        Set.of(Fact.SAMPLES),
        List.of(Key.RANK, Key.SITE, Key.OTHER, Key.TEXT),
        List.of(Fold.SUM, Fold.SUM));
  }

  @Override
  public void add(Fact fact, Rows rows, Scope scope, Cells cells) {
    for (SampleRow sample = new SampleRow(rows); sample.next(); ) {
      long end = sample.time() + sample.blocked();
      if (Profile.touches(sample.time(), end, scope.from(), scope.to())) {
        int cell = cells.at(sample.rank(), sample.site(), sample.callers(), sample.line());
        cells.add(cell, COUNT, 1);
        cells.add(cell, BLOCKED, scope.overlap(sample.time(), end));
      }
    }
  }
}
