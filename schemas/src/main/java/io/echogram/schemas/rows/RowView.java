package io.echogram.schemas.rows;

import java.util.function.Consumer;

/**
 * A movable window on one row of {@link Rows}. Each layout has a subclass that names its columns:
 *
 * <pre>{@code
 * for (CallRow call = new CallRow(rows); call.next(); ) {
 *   total += call.end() - call.start();
 * }
 * }</pre>
 *
 * <p>One view serves all the rows, so a loop allocates nothing. A view is therefore not a value: to
 * keep a row, copy its columns or its {@link #row() number}, and to compare two, make two views.
 */
public abstract class RowView<V extends RowView<V>> {
  private final Rows rows;
  private final int width;
  private int row = -1;
  private int base;

  /** Stands before the first row. */
  protected RowView(Rows rows, int width) {
    if (rows.width() != width) {
      throw new IllegalArgumentException(
          getClass().getSimpleName() + " has " + width + " columns, not " + rows.width());
    }
    this.rows = rows;
    this.width = width;
    base = -width;
  }

  public final Rows rows() {
    return rows;
  }

  /** The number of the row that it stands on. */
  public final int row() {
    return row;
  }

  /** Moves to the next row; false if there is none. */
  public final boolean next() {
    base += width;
    return ++row < rows.size();
  }

  /** Moves to a row. */
  @SuppressWarnings("unchecked") // V is the subclass itself.
  public final V at(int row) {
    this.row = row;
    base = row * width;
    return (V) this;
  }

  /** Moves to each row of a range in turn. */
  public final void forEach(int from, int to, Consumer<V> visitor) {
    for (int each = from; each < to; each++) {
      visitor.accept(at(each));
    }
  }

  /** Adds a row, every column of which the caller must set, and moves to it. */
  public final V add() {
    return at(rows.add());
  }

  /** Adds a copy of the row that another view stands on, and moves to it. */
  public final V add(V other) {
    return at(rows.add(other.rows(), other.row()));
  }

  /** Overwrites this row with the one that another view stands on. */
  public final void copy(V other) {
    System.arraycopy(other.rows().array(), other.row() * width, rows.array(), base, width);
  }

  protected final long get(int column) {
    return rows.array()[base + column];
  }

  /** A column that holds the bits of a double. */
  protected final double real(int column) {
    return Double.longBitsToDouble(get(column));
  }

  protected final void set(int column, long value) {
    rows.array()[base + column] = value;
  }
}
