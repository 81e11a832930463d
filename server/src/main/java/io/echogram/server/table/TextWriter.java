package io.echogram.server.table;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.SerializableString;
import com.fasterxml.jackson.core.StreamWriteFeature;
import com.fasterxml.jackson.core.io.NumberOutput;
import com.fasterxml.jackson.core.io.SerializedString;
import com.fasterxml.jackson.dataformat.csv.CsvFactory;
import com.fasterxml.jackson.dataformat.csv.CsvGenerator;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/** Writes a table as CSV with a header, or as a JSON array of flat objects. */
public final class TextWriter extends RowWriter implements AutoCloseable {
  private static final JsonFactory JSON =
      JsonFactory.builder().disable(StreamWriteFeature.AUTO_CLOSE_TARGET).build();
  private static final CsvFactory CSV =
      CsvFactory.builder()
          .enable(CsvGenerator.Feature.STRICT_CHECK_FOR_QUOTING)
          .disable(StreamWriteFeature.AUTO_CLOSE_TARGET)
          .build();

  private final JsonGenerator out;
  private final boolean csv;
  private final List<UnaryOperator<String>> escapes;
  private final SerializableString[] names;
  private final char[] digits = new char[24];
  private int current;

  private TextWriter(
      JsonGenerator out,
      boolean csv,
      List<Column> columns,
      Function<Column, UnaryOperator<String>> escape) {
    super(columns.size());
    this.out = out;
    this.csv = csv;
    escapes = columns.stream().map(escape).toList();
    names =
        columns.stream()
            .map(column -> new SerializedString(column.name()))
            .toArray(SerializableString[]::new);
  }

  public static TextWriter csv(List<Column> columns, OutputStream target) throws IOException {
    JsonGenerator out = CSV.createGenerator(target);
    out.writeArray(columns.stream().map(Column::name).toArray(String[]::new), 0, columns.size());
    return new TextWriter(out, true, columns, column -> TextWriter::defuse);
  }

  public static TextWriter json(List<Column> columns, OutputStream target) throws IOException {
    return json(columns, target, column -> UnaryOperator.identity());
  }

  /** The same, with the texts of each column changed as they are written. */
  public static TextWriter json(
      List<Column> columns, OutputStream target, Function<Column, UnaryOperator<String>> escape)
      throws IOException {
    JsonGenerator out = JSON.createGenerator(target);
    out.writeStartArray();
    return new TextWriter(out, false, columns, escape);
  }

  /** Text that a spreadsheet would run as a formula gets an apostrophe in front. */
  public static String defuse(String text) {
    return !text.isEmpty() && "=+-@\t\r".indexOf(text.charAt(0)) >= 0 ? "'" + text : text;
  }

  /** Ends the table, and leaves the stream open. */
  @Override
  public void close() throws IOException {
    out.close();
  }

  @Override
  protected void startColumn(int column) {
    current = column;
    try {
      if (column == 0 && csv) {
        out.writeStartArray();
      } else if (column == 0) {
        out.writeStartObject();
      }
      if (!csv) {
        out.writeFieldName(names[column]);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  protected void putNull() {
    putLiteral(csv ? "" : "null");
  }

  @Override
  protected void putText(String value) {
    try {
      out.writeString(escapes.get(current).apply(value));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  protected void putInteger(long value) {
    try {
      out.writeNumber(value);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  protected void putSeconds(long nanos) {
    long size = Math.abs(nanos);
    digits[0] = '-';
    int point = NumberOutput.outputLong(size / 1_000_000_000, digits, nanos < 0 ? 1 : 0);
    // The leading 1 keeps the zeros after the point, and then gives way to it.
    int end = NumberOutput.outputInt((int) (size % 1_000_000_000) + 1_000_000_000, digits, point);
    digits[point] = '.';
    putLiteral(new String(digits, 0, end));
  }

  /** Twelve digits, so that the order in which doubles were added up does not show. */
  @Override
  protected void putReal(double value) {
    double scale = Math.pow(10, 11 - Math.floor(Math.log10(Math.abs(value))));
    double rounded =
        scale >= 1
            ? Math.rint(value * scale) / scale
            : Math.rint(value * scale) * Math.rint(1 / scale);
    putLiteral(NumberOutput.toString(Double.isFinite(rounded) ? rounded : value, true));
  }

  @Override
  protected void putFlag(boolean value) {
    putLiteral(Boolean.toString(value));
  }

  @Override
  protected void endRow() {
    try {
      if (csv) {
        out.writeEndArray();
      } else {
        out.writeEndObject();
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private void putLiteral(String text) {
    try {
      out.writeRawValue(text);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
