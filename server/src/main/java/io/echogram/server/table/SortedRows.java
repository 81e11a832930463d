package io.echogram.server.table;

import io.echogram.analysis.measure.TooLargeException;
import io.echogram.schemas.BadInputException;
import io.echogram.schemas.NaturalOrder;
import java.util.List;
import java.util.PriorityQueue;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the first so many rows of a table by one of its columns. What is unknown comes last either
 * way.
 */
public final class SortedRows extends RowWriter {
  private static final int MOST_ROWS = 200_000;

  private record Nanos(long value) {}

  private record Kept(@Nullable Object[] values, long number) {}

  private final int by;
  private final int sign;
  private final long most;
  private final PriorityQueue<Kept> lastOnTop;
  private @Nullable Object[] values;
  private int column;
  private long rows;

  /**
   * @param order a column's name, after a minus for the greatest first
   */
  public SortedRows(List<Column> columns, String order, long most) {
    super(columns.size());
    sign = order.startsWith("-") ? -1 : 1;
    List<String> names = columns.stream().map(Column::name).toList();
    by = names.indexOf(order.substring(sign < 0 ? 1 : 0));
    if (by < 0) {
      throw new BadInputException(
          "sort: '" + order + "' is none of the columns " + String.join(", ", names));
    }
    this.most = most;
    lastOnTop = new PriorityQueue<>((a, b) -> compare(b, a));
    values = new Object[columns.size()];
  }

  public void writeTo(RowWriter out) {
    for (Kept row : lastOnTop.stream().sorted(this::compare).toList()) {
      for (Object value : row.values) {
        if (value instanceof Nanos time) {
          out.seconds(time.value);
        } else if (value instanceof Long whole) {
          out.integer(whole);
        } else if (value instanceof Double real) {
          out.real(real);
        } else if (value instanceof Boolean flag) {
          out.flag(flag);
        } else {
          out.text((String) value);
        }
      }
    }
  }

  @Override
  protected void startColumn(int at) {
    column = at;
  }

  @Override
  protected void putNull() {
    values[column] = null;
  }

  @Override
  protected void putText(String value) {
    values[column] = value;
  }

  @Override
  protected void putInteger(long value) {
    values[column] = value;
  }

  @Override
  protected void putSeconds(long nanos) {
    values[column] = new Nanos(nanos);
  }

  @Override
  protected void putReal(double value) {
    values[column] = value;
  }

  @Override
  protected void putFlag(boolean value) {
    values[column] = value;
  }

  @Override
  protected void endRow() {
    Kept row = new Kept(values, rows++);
    if (lastOnTop.size() < most || compare(row, lastOnTop.element()) < 0) {
      lastOnTop.add(row);
      values = lastOnTop.size() > most ? lastOnTop.remove().values : new Object[values.length];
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
      return Long.compare(one.value, other.value);
    }
    return a instanceof String || a instanceof Boolean
        ? NaturalOrder.compare(a.toString(), b.toString())
        : Double.compare(number(a), number(b));
  }

  private static double number(Object value) {
    return value instanceof Nanos time ? time.value / 1e9 : ((Number) value).doubleValue();
  }
}
