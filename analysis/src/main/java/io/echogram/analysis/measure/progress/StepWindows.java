package io.echogram.analysis.measure.progress;

import static io.echogram.analysis.measure.Cells.Fold.SUM;

import io.echogram.analysis.fact.Fact;
import io.echogram.analysis.measure.Cells;
import io.echogram.analysis.measure.Measure;
import io.echogram.analysis.measure.Scope;
import io.echogram.schemas.rows.Rows;
import io.echogram.schemas.rows.StepRow;
import java.util.List;
import java.util.Set;

/** The steps that end in each window, and their work. The steps of one row are equally long. */
public final class StepWindows extends Measure {
  public static final StepWindows MEASURE = new StepWindows();

  public static final int WINDOW = 0;
  public static final int LANE = 1;
  public static final int SITE = 2;
  public static final int CALLS_PER_STEP = 3;
  public static final int STEPS = 4;
  public static final int WORK = 5;

  private StepWindows() {
    super(
        113,
        Set.of(Fact.STEPS),
        List.of(Key.WINDOW, Key.LANE, Key.SITE, Key.OTHER),
        List.of(SUM, SUM));
  }

  @Override
  public void add(Fact fact, Rows rows, Scope scope, Cells cells) {
    for (StepRow row = new StepRow(rows); row.next(); ) {
      long all = endedBefore(row, scope.to());
      for (long done = endedBefore(row, scope.from()); done < all; ) {
        long window =
            scope.window(row.start() + (row.end() - row.start()) * (done + 1) / row.steps());
        long until = endedBefore(row, scope.endOf(window));
        int cell = cells.at(window, row.lane(), row.site(), row.callsPerStep());
        cells.add(cell, STEPS, until - done);
        cells.add(cell, WORK, row.work() / row.steps() * (until - done));
        done = until;
      }
    }
  }

  /** A row of several steps is short, so the product cannot overflow. */
  private static long endedBefore(StepRow row, long time) {
    if (time > row.end()) {
      return row.steps();
    }
    return time <= row.start()
        ? 0
        : ((time - row.start()) * row.steps() - 1) / (row.end() - row.start());
  }
}
