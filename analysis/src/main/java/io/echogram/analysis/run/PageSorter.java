package io.echogram.analysis.run;

import io.echogram.analysis.measure.TooLargeException;
import io.echogram.schemas.rows.RowOrder;
import io.echogram.schemas.rows.RowView;
import io.echogram.schemas.rows.Rows;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Predicate;

/** Sorts rows by time across pages, holding only those that a page yet to come could precede. */
final class PageSorter<V extends RowView<V>> {
  private static final int LEAST_SORTED = 16_384;
  private static final int MOST_VALUES = 10 << 20;

  private final Predicate<V> filter;
  private final RowOrder<V> order;
  private final Consumer<V> visitor;
  private Rows held;

  PageSorter(int width, Predicate<V> filter, RowOrder<V> order, Consumer<V> visitor) {
    this.filter = filter;
    this.order = order;
    this.visitor = visitor;
    held = new Rows(width);
  }

  void add(Rows rows) {
    for (V row = order.view(rows); row.next(); ) {
      if (filter.test(row)) {
        held.add(rows, row.row());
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
      page.forEachBlock(this::add);
    }
    releaseBefore(Long.MAX_VALUE);
  }

  private void releaseBefore(long time) {
    Rows later = new Rows(held.width());
    for (V row : order.over(held)) {
      if (order.leading(row) < time) {
        visitor.accept(row);
      } else {
        later.add(held, row.row());
      }
    }
    held = later;
  }
}
