package io.echogram.analysis.measure.time;

import io.echogram.analysis.fact.CollectiveMatch;
import io.echogram.analysis.fact.CollectiveMatchRow;
import io.echogram.analysis.fact.Fact;
import io.echogram.analysis.measure.Cells;
import io.echogram.analysis.measure.Cells.Fold;
import io.echogram.analysis.measure.Measure;
import io.echogram.analysis.measure.Scope;
import io.echogram.schemas.rows.Rows;
import java.util.List;
import java.util.Set;

/**
 * The collective calls whose wait is not known, by rank, kind of {@link CollectiveMatch} and
 * operation.
 */
public final class UnmatchedCollectives extends Measure {
  public static final UnmatchedCollectives MEASURE = new UnmatchedCollectives();

  public static final int RANK = 0;
  public static final int KIND = 1;
  public static final int OPERATION = 2;
  public static final int COMMUNICATOR = 3;
  public static final int CALLS = 4;
  public static final int TIME = 5;

  private UnmatchedCollectives() {
    super(
        86,
        Set.of(Fact.MEETINGS),
        List.of(Key.RANK, Key.OTHER, Key.TEXT, Key.GROUP),
        List.of(Fold.SUM, Fold.SUM));
  }

  @Override
  public void add(Fact fact, Rows rows, Scope scope, Cells cells) {
    for (CollectiveMatchRow match = new CollectiveMatchRow(rows); match.next(); ) {
      if (match.kind() != CollectiveMatch.MET && scope.contains(match.start())) {
        int cell = cells.at(match.rank(), match.kind(), match.operation(), match.communicator());
        cells.add(cell, CALLS, 1);
        cells.add(cell, TIME, match.end() - match.start());
      }
    }
  }
}
