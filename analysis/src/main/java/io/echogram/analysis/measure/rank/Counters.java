package io.echogram.analysis.measure.rank;

import static io.echogram.analysis.measure.Cells.Fold.REAL_SUM;
import static io.echogram.analysis.measure.Cells.Fold.SUM;

import io.echogram.analysis.fact.Fact;
import io.echogram.analysis.measure.Cells;
import io.echogram.analysis.measure.Measure;
import io.echogram.analysis.measure.Scope;
import io.echogram.schemas.rows.ReadingRow;
import io.echogram.schemas.rows.Rows;
import java.util.List;
import java.util.Set;

/** How much each counter of each rank has risen. A rise counts at the reading that shows it. */
public final class Counters extends Measure {
  public static final Counters MEASURE = new Counters();

  public static final int RANK = 0;
  public static final int VARIABLE = 1;
  public static final int READINGS = 2;

  // Whole numbers add up alike in any order, and fractions do not: so they are kept apart, the
  // fractions in fixed point.
  private static final int WHOLES = 3;
  private static final int BILLIONTHS = 4;

  private Counters() {
    super(53, Set.of(Fact.READINGS), List.of(Key.RANK, Key.VARIABLE), List.of(SUM, REAL_SUM, SUM));
  }

  public static double total(Cells cells, int cell) {
    return cells.rows().real(cell, WHOLES) + cells.get(cell, BILLIONTHS) / 1e9;
  }

  @Override
  public void add(Fact fact, Rows rows, Scope scope, Cells cells) {
    for (ReadingRow reading = new ReadingRow(rows); reading.next(); ) {
      if (reading.isCounter() && scope.contains(reading.end())) {
        int cell = cells.at(reading.container(), reading.variable());
        double rise = reading.value();
        double whole = Math.rint(rise);
        cells.add(cell, READINGS, 1);
        cells.addReal(cell, WHOLES, whole);
        cells.add(cell, BILLIONTHS, Math.round((rise - whole) * 1e9));
      }
    }
  }
}
