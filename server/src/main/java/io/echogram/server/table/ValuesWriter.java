package io.echogram.server.table;

import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Gathers the values of each row: String, Long, {@link Nanos}, Double, Boolean or null. */
public final class ValuesWriter extends RowWriter {
  /** A time, kept exact. */
  public record Nanos(long value) {}

  private final Consumer<@Nullable Object[]> visitor;
  private @Nullable Object[] values;
  private int column;

  /**
   * @param visitor may keep the array
   */
  public ValuesWriter(int width, Consumer<@Nullable Object[]> visitor) {
    super(width);
    this.visitor = visitor;
    values = new Object[width];
  }

  /** A time as a Double of seconds, and any other value as it is. */
  public static @Nullable Object plain(@Nullable Object value) {
    return value instanceof Nanos time ? Double.valueOf(time.value / 1e9) : value;
  }

  /** Writes a value again. */
  static void write(@Nullable Object value, RowWriter out) {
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
    visitor.accept(values);
    values = new Object[values.length];
  }
}
