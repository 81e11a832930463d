package io.echogram.analysis.measure.progress;

import static io.echogram.analysis.measure.Cells.Fold.MAX;

import io.echogram.analysis.fact.Fact;
import io.echogram.analysis.fact.WaitRow;
import io.echogram.analysis.measure.Cells;
import io.echogram.analysis.measure.Measure;
import io.echogram.analysis.measure.Scope;
import io.echogram.schemas.rows.Rows;
import java.util.List;
import java.util.Set;

/** The few waits that are long enough to tell who waited in a stall, which outlive the facts. */
public final class LongWaits extends Measure {
  public static final LongWaits MEASURE = new LongWaits();

  public static final int RANK = 0;
  public static final int START = 1;
  public static final int END = 2;

  private static final long LEAST_NS = 5_000_000_000L;

  private LongWaits() {
    super(114, Set.of(Fact.WAITS), List.of(Key.RANK, Key.OTHER), List.of(MAX));
  }

  @Override
  public void add(Fact fact, Rows rows, Scope scope, Cells cells) {
    for (WaitRow wait = new WaitRow(rows); wait.next(); ) {
      if (wait.end() - wait.start() >= LEAST_NS && scope.contains(wait.start())) {
        cells.max(cells.at(wait.rank(), wait.start()), END, wait.end());
      }
    }
  }
}
