package io.echogram.server.table;

import static io.echogram.schemas.Values.UNKNOWN;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A row in memory, by column name. Values are String, Long, Double, Boolean or null. */
public record Row(Map<String, @Nullable Object> values) {
  /** A writer that hands over each row as it is finished. */
  public static RowWriter writer(List<Column> columns, Consumer<Row> visitor) {
    return new ValuesWriter(
        columns.size(),
        values -> {
          Map<String, @Nullable Object> named = new LinkedHashMap<>();
          for (int column = 0; column < values.length; column++) {
            named.put(columns.get(column).name(), ValuesWriter.plain(values[column]));
          }
          visitor.accept(new Row(named));
        });
  }

  /** Empty where unknown. */
  public String text(String column) {
    Object value = value(column);
    return value == null ? "" : value.toString();
  }

  /** UNKNOWN where unknown. */
  public long integer(String column) {
    return value(column) instanceof Long value ? value : UNKNOWN;
  }

  /** NaN where unknown. */
  public double number(String column) {
    return value(column) instanceof Number value ? value.doubleValue() : Double.NaN;
  }

  /** A column of seconds as nanoseconds; UNKNOWN where unknown. */
  public long nanos(String column) {
    return value(column) instanceof Number value ? Math.round(value.doubleValue() * 1e9) : UNKNOWN;
  }

  private @Nullable Object value(String column) {
    if (!values.containsKey(column)) {
      throw new IllegalArgumentException("no column " + column + " among " + values.keySet());
    }
    return values.get(column);
  }

  /** Writes it again. Seconds are as exact as a double is. */
  public void writeTo(List<Column> columns, RowWriter out) {
    for (Column column : columns) {
      Object value = value(column.name());
      ValuesWriter.write(
          value instanceof Double && column.name().endsWith("_s")
              ? new ValuesWriter.Nanos(nanos(column.name()))
              : value,
          out);
    }
  }
}
