package io.echogram.analysis.run;

import static io.echogram.schemas.Values.UNKNOWN;

import io.echogram.analysis.fact.Fact;
import io.echogram.analysis.measure.Scope;
import io.echogram.schemas.rows.Rows;

/** The first and the last time in some rows. */
public record Span(long first, long last) {
  public static final Span ALWAYS = new Span(Scope.EARLIEST, Scope.LATEST);

  public static Span of(Fact fact, Rows rows) {
    return of(fact, rows, 0, rows.size());
  }

  public static Span of(Fact fact, Rows rows, int from, int to) {
    int startColumn = fact.startColumn();
    int endColumn = fact.endColumn();
    if (startColumn < 0) {
      return ALWAYS;
    }
    long first = Long.MAX_VALUE;
    long last = Long.MIN_VALUE;
    for (int row = from; row < to; row++) {
      long start = rows.get(row, startColumn);
      long end = rows.get(row, endColumn);
      first =
          Math.min(first, Math.min(start == UNKNOWN ? end : start, end == UNKNOWN ? start : end));
      last = Math.max(last, Math.max(start, end));
    }
    return new Span(first, last);
  }
}
