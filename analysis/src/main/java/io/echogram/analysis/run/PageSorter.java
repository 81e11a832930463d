package io.echogram.analysis.run;

import io.echogram.analysis.measure.TooLargeException;
import io.echogram.schemas.rows.Rows;
import java.util.List;
import java.util.function.ObjIntConsumer;

/** Sorts rows by time across pages, holding only those that a page yet to come could precede. */
final class PageSorter {
  private static final int LEAST_SORTED = 16_384;
  private static final int MOST_VALUES = 10 << 20;

  private final Slice.Filter filter;
  private final int[] columns;
  private final ObjIntConsumer<Rows> visitor;
  private Rows held;

  PageSorter(int width, Slice.Filter filter, int[] columns, ObjIntConsumer<Rows> visitor) {
    this.filter = filter;
    this.columns = columns;
    this.visitor = visitor;
    held = new Rows(width);
  }

  void add(Rows rows) {
    for (int row = 0; row < rows.size(); row++) {
      if (filter.keeps(rows, row)) {
        held.add(rows, row);
      }
    }
    if ((long) held.size() * held.width() > MOST_VALUES) {
      throw new TooLargeException(
          "the trace is so far out of order that "
              + held.size()
              + " rows would need sorting at once");
    }
  }

  /** Takes pages in the order of their first time. */
  void run(List<Page> pages) {
    int sortAt = LEAST_SORTED;
    for (Page page : pages) {
      if (held.size() >= sortAt) {
        releaseBefore(page.first());
        sortAt = Math.max(LEAST_SORTED, 2 * held.size());
      }
      add(page.rows().get());
    }
    releaseBefore(Long.MAX_VALUE);
  }

  private void releaseBefore(long time) {
    Rows later = new Rows(held.width());
    for (int row : held.order(columns)) {
      if (held.get(row, columns[0]) < time) {
        visitor.accept(held, row);
      } else {
        later.add(held, row);
      }
    }
    held = later;
  }
}
