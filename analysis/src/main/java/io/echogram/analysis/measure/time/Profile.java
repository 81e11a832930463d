package io.echogram.analysis.measure.time;

import static io.echogram.analysis.measure.Cells.Fold.MAX;
import static io.echogram.analysis.measure.Cells.Fold.SUM;
import static io.echogram.schemas.Values.NONE;

import io.echogram.analysis.fact.Fact;
import io.echogram.analysis.measure.Cells;
import io.echogram.analysis.measure.Measure;
import io.echogram.analysis.measure.Scope;
import io.echogram.schemas.rows.CallRow;
import io.echogram.schemas.rows.Rows;
import java.util.List;
import java.util.Set;

/** Calls and their time, by rank, site and lane. */
public final class Profile extends Measure {
  public static final Profile MEASURE = new Profile();

  public static final int RANK = 0;
  public static final int SITE = 1;
  public static final int LANE = 2;
  public static final int CALLS = 3;
  public static final int INCLUSIVE = 4;
  public static final int EXCLUSIVE = 5;

  /** The latest entry or exit. */
  public static final int LAST_SEEN = 6;

  /** The longest MPI call that has returned; UNKNOWN if none has. */
  public static final int LONGEST_MPI = 7;

  /** The entry of an MPI call that has not returned; UNKNOWN if all have. */
  public static final int OPEN_SINCE = 8;

  private Profile() {
    super(
        80,
        Set.of(Fact.CALLS),
        List.of(Key.RANK, Key.SITE, Key.LANE),
        List.of(SUM, SUM, SUM, MAX, MAX, MAX));
  }

  /** Whether a call is under way at any time in a range. One of no length is so at its instant. */
  public static boolean touches(long start, long end, long from, long to) {
    return start < to && (end > from || start >= from);
  }

  @Override
  public void add(Fact fact, Rows rows, Scope scope, Cells cells) {
    for (CallRow call = new CallRow(rows); call.next(); ) {
      long start = call.start();
      long end = call.end();
      if (!touches(start, end, scope.from(), scope.to())) {
        continue;
      }
      long rank = call.rank();
      long lane = call.lane();

      long time = scope.overlap(start, end);
      boolean returned = !call.isUnfinished();
      int cell = cells.at(rank, call.site(), lane);
      cells.add(cell, CALLS, call.calls());
      cells.add(cell, INCLUSIVE, call.isRecursive() ? 0 : time);
      cells.add(cell, EXCLUSIVE, time);
      cells.max(cell, LAST_SEEN, returned ? end : start);
      if (call.isMpi()) {
        cells.max(cell, returned ? LONGEST_MPI : OPEN_SINCE, returned ? end - start : start);
      }
      if (time > 0 && call.caller() != NONE) {
        cells.add(cells.at(rank, call.caller(), lane), EXCLUSIVE, -time);
      }
    }
  }
}
