package io.echogram.analysis.run;

import static io.echogram.schemas.Values.UNKNOWN;

import io.echogram.analysis.fact.Fact;
import io.echogram.analysis.measure.Scope;
import io.echogram.schemas.rows.Rows;
import java.util.function.Supplier;

/**
 * Some rows of a shelf, which are read only if their span of time is wanted.
 *
 * @param first no time in the rows is earlier
 * @param last nor later
 * @param width of the windows that cells were gathered in
 */
public record Page(long first, long last, long width, Supplier<Rows> rows) {

  /** A page of facts that are at hand. */
  public static Page of(Fact fact, Rows rows) {
    return of(fact, rows, 0, rows.size());
  }

  public static Page of(Fact fact, Rows rows, int from, int to) {
    if (fact.startColumn() < 0) {
      return new Page(Scope.EARLIEST, Scope.LATEST, 1, () -> rows);
    }
    long first = Long.MAX_VALUE;
    long last = Long.MIN_VALUE;
    for (int row = from; row < to; row++) {
      long start = rows.get(row, fact.startColumn());
      long end = rows.get(row, fact.endColumn());
      first =
          Math.min(first, Math.min(start == UNKNOWN ? end : start, end == UNKNOWN ? start : end));
      last = Math.max(last, Math.max(start, end));
    }
    return new Page(first, last, 1, () -> rows);
  }

  public boolean overlaps(long from, long to) {
    return last >= from && first < to;
  }
}
