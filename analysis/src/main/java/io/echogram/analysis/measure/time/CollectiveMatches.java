package io.echogram.analysis.measure.time;

import static io.echogram.analysis.measure.Cells.Fold.MIN;
import static io.echogram.analysis.measure.Cells.Fold.SUM;
import static io.echogram.schemas.Values.NONE;

import io.echogram.analysis.fact.CollectiveMatch;
import io.echogram.analysis.fact.CollectiveMatchRow;
import io.echogram.analysis.fact.Fact;
import io.echogram.analysis.measure.Cells;
import io.echogram.analysis.measure.Measure;
import io.echogram.analysis.measure.Scope;
import io.echogram.schemas.rows.Rows;
import java.util.List;
import java.util.Set;

/** What came of joining collective calls, by kind of {@link CollectiveMatch} and pair of ranks. */
public final class CollectiveMatches extends Measure {
  public static final CollectiveMatches MEASURE = new CollectiveMatches();

  public static final int KIND = 0;
  public static final int RANK = 1;
  public static final int OTHER = 2;

  /** NONE for those that met: clocks are the same on every communicator. */
  public static final int COMMUNICATOR = 3;

  public static final int COUNT = 4;
  public static final int FIRST_TIME = 5;

  /** The least time from the other's entry to the rank's exit, which is as good as a latency. */
  public static final int INWARD = 6;

  /** Likewise from the rank's entry to the other's exit. */
  public static final int OUTWARD = 7;

  /** As OUTWARD, had the rank not waited, but taken as long as the other. */
  public static final int OUTWARD_UNWAITED = 8;

  private CollectiveMatches() {
    super(
        83,
        Set.of(Fact.MEETINGS),
        List.of(Key.OTHER, Key.CONTAINER, Key.CONTAINER, Key.GROUP),
        List.of(SUM, MIN, MIN, MIN, MIN));
  }

  @Override
  public void add(Fact fact, Rows rows, Scope scope, Cells cells) {
    for (CollectiveMatchRow match = new CollectiveMatchRow(rows); match.next(); ) {
      long start = match.start();
      if (!scope.contains(start)) {
        continue;
      }
      long kind = match.kind();
      int cell =
          cells.at(
              kind,
              match.rank(),
              match.other(),
              kind == CollectiveMatch.MET ? NONE : match.communicator());
      cells.add(cell, COUNT, 1);
      cells.min(cell, FIRST_TIME, start);
      if (kind == CollectiveMatch.MET) {
        long end = match.end();
        long otherStart = match.otherStart();
        long otherEnd = match.otherEnd();
        cells.min(cell, INWARD, end - otherStart);
        cells.min(cell, OUTWARD, otherEnd - start);
        cells.min(cell, OUTWARD_UNWAITED, otherEnd - end + (otherEnd - otherStart));
      }
    }
  }
}
