package io.echogram.analysis.measure.rank;

import io.echogram.analysis.fact.Fact;
import io.echogram.analysis.measure.Cells;
import io.echogram.analysis.measure.Measure;
import io.echogram.analysis.measure.Scope;
import io.echogram.schemas.rows.Rows;
import io.echogram.schemas.rows.TransferRow;
import java.util.List;
import java.util.Set;

/** One-sided transfers by origin, target and kind. */
public final class Transfers extends Measure {
  public static final Transfers MEASURE = new Transfers();

  public static final int ORIGIN = 0;
  public static final int TARGET = 1;
  public static final int KIND = 2;

  /** The first column of a {@link Volume}. */
  public static final int VOLUME = 3;

  private Transfers() {
    super(54, Set.of(Fact.TRANSFERS), List.of(Key.SENDER, Key.RECEIVER, Key.TEXT), Volume.folds(1));
  }

  @Override
  public void add(Fact fact, Rows rows, Scope scope, Cells cells) {
    for (TransferRow transfer = new TransferRow(rows); transfer.next(); ) {
      if (scope.contains(transfer.time())) {
        int cell = cells.at(transfer.origin(), transfer.target(), transfer.kind());
        Volume.add(cells, cell, VOLUME, 1, transfer.bytes());
      }
    }
  }
}
