package io.echogram.server.table;

import io.echogram.analysis.measure.TooLargeException;
import io.echogram.schemas.BadInputException;
import io.echogram.schemas.NaturalOrder;
import io.echogram.server.table.ValuesWriter.Nanos;
import java.util.List;
import java.util.Objects;
import java.util.PriorityQueue;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the first so many rows of a table by one of its columns. What is unknown comes last either
 * way.
 */
public final class SortedRows {
  private static final int MOST_ROWS = 200_000;

  private record Kept(@Nullable Object[] values, long number) {}

  private final int by;
  private final int sign;
  private final long most;
  private final PriorityQueue<Kept> lastOnTop;
  private final int width;
  private long rows;

  /**
   * @param order a column's name, after a minus for the greatest first
   */
  public SortedRows(List<Column> columns, String order, long most) {
    width = columns.size();
    sign = order.startsWith("-") ? -1 : 1;
    List<String> names = columns.stream().map(Column::name).toList();
    by = names.indexOf(order.substring(sign < 0 ? 1 : 0));
    if (by < 0) {
      throw new BadInputException(
          "sort: '" + order + "' is none of the columns " + String.join(", ", names));
    }
    this.most = most;
    lastOnTop = new PriorityQueue<>((a, b) -> compare(b, a));
  }

  /** Writes the first of some rows. */
  public void write(Consumer<RowWriter> table, RowWriter out) {
    table.accept(new ValuesWriter(width, this::add));
    out.expect(lastOnTop::size);
    for (Kept row : lastOnTop.stream().sorted(this::compare).toList()) {
      for (Object value : row.values) {
        ValuesWriter.write(value, out);
      }
    }
  }

  private void add(@Nullable Object[] values) {
    Kept row = new Kept(values, rows++);
    if (lastOnTop.size() < most || compare(row, lastOnTop.element()) < 0) {
      lastOnTop.add(row);
    }
    if (lastOnTop.size() > most) {
      lastOnTop.remove();
    }
    if (lastOnTop.size() > MOST_ROWS) {
      throw new TooLargeException(
          "sorting gives only the first " + MOST_ROWS + " rows, with a limit");
    }
  }

  private int compare(Kept one, Kept other) {
    Object a = one.values[by];
    Object b = other.values[by];
    int order =
        a == null || b == null ? Boolean.compare(a == null, b == null) : sign * compareValues(a, b);
    return order != 0 ? order : Long.compare(one.number, other.number);
  }

  private static int compareValues(Object a, Object b) {
    if (a instanceof Nanos one && b instanceof Nanos other) {
      return Long.compare(one.value(), other.value());
    }
    return a instanceof String || a instanceof Boolean
        ? NaturalOrder.compare(a.toString(), b.toString())
        : Double.compare(number(a), number(b));
  }

  private static double number(Object value) {
    return ((Number) Objects.requireNonNull(ValuesWriter.plain(value))).doubleValue();
  }
}
