package io.echogram.analysis.measure.time;

import io.echogram.analysis.fact.Fact;
import io.echogram.analysis.measure.Cells;
import io.echogram.analysis.measure.Measure;
import io.echogram.analysis.measure.Scope;
import io.echogram.schemas.rows.AccessRow;
import io.echogram.schemas.rows.Rows;
import java.util.Collections;
import java.util.List;
import java.util.Set;

/** Calls on files, by rank, site and file. A call counts where it returns. */
public final class FileTotals extends Measure {
  public static final FileTotals MEASURE = new FileTotals();

  public static final int RANK = 0;
  public static final int SITE = 1;
  public static final int FILE = 2;
  public static final int READS = 3;
  public static final int READ_BYTES = 4;
  public static final int WRITES = 5;
  public static final int WRITTEN_BYTES = 6;
  public static final int BUSY = 7;

  private FileTotals() {
    super(
        91,
        Set.of(Fact.ACCESSES),
        List.of(Key.RANK, Key.SITE, Key.TEXT),
        Collections.nCopies(BUSY - READS + 1, Cells.Fold.SUM));
  }

  @Override
  public void add(Fact fact, Rows rows, Scope scope, Cells cells) {
    for (int row = 0; row < rows.size(); row++) {
      if (scope.contains(rows.get(row, AccessRow.TIME))) {
        int cell =
            cells.at(
                rows.get(row, AccessRow.RANK),
                rows.get(row, AccessRow.SITE),
                rows.get(row, AccessRow.FILE));
        cells.add(cell, READS, rows.get(row, AccessRow.READS));
        cells.add(cell, READ_BYTES, rows.get(row, AccessRow.READ_BYTES));
        cells.add(cell, WRITES, rows.get(row, AccessRow.WRITES));
        cells.add(cell, WRITTEN_BYTES, rows.get(row, AccessRow.WRITTEN_BYTES));
        cells.add(cell, BUSY, rows.get(row, AccessRow.BUSY));
      }
    }
  }
}
