package io.echogram.schemas.rows;

import java.util.Iterator;
import java.util.function.Function;

/** An order of the rows of one layout: by some columns, and then by position. */
public final class RowOrder<V extends RowView<V>> {
  private final Function<Rows, V> view;
  private final int[] columns;

  public RowOrder(Function<Rows, V> view, int... columns) {
    this.view = view;
    this.columns = columns.clone();
  }

  public V view(Rows rows) {
    return view.apply(rows);
  }

  /** The numbers of the rows, in this order. */
  public int[] numbers(Rows rows) {
    return rows.order(columns);
  }

  /** One view, which moves to each row in turn. */
  public Iterable<V> over(Rows rows) {
    return () ->
        new Iterator<>() {
          private final int[] order = numbers(rows);
          private final V row = view(rows);
          private int next;

          @Override
          public boolean hasNext() {
            return next < order.length;
          }

          @Override
          public V next() {
            return row.at(order[next++]);
          }
        };
  }

  /** The value of the column that decides first. */
  public long leading(V row) {
    return row.get(columns[0]);
  }

  public int compare(V a, V b) {
    int order = 0;
    for (int i = 0; order == 0 && i < columns.length; i++) {
      order = Long.compare(a.get(columns[i]), b.get(columns[i]));
    }
    return order;
  }
}
