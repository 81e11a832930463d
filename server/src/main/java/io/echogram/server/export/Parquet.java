package io.echogram.server.export;

import blue.strategic.parquet.Dehydrator;
import blue.strategic.parquet.ParquetWriter;
import io.echogram.analysis.measure.TooLargeException;
import io.echogram.analysis.run.Query;
import io.echogram.analysis.run.RunView;
import io.echogram.server.Tables;
import io.echogram.server.report.ResultFolder;
import io.echogram.server.table.Column;
import io.echogram.server.table.RowWriter;
import io.echogram.server.table.Table;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;
import org.apache.parquet.schema.Type;
import org.apache.parquet.schema.Types;
import org.jspecify.annotations.Nullable;

/** Writes every table as a Parquet file. Rows go out a group at a time, so memory stays small. */
public final class Parquet extends RowWriter {
  private final ParquetWriter<@Nullable Object[]> file;
  private final @Nullable Object[] values;
  private final List<Column> columns;
  private int column;

  private Parquet(ParquetWriter<@Nullable Object[]> file, List<Column> columns) {
    super(columns.size());
    this.file = file;
    this.columns = columns;
    values = new Object[columns.size()];
  }

  /** Gives what the user should know of the files, a sentence each. */
  public static List<String> write(RunView run, ResultFolder folder) throws IOException {
    List<String> notes = new ArrayList<>(Format.caveats(run));
    for (Table table : Tables.ALL.stream().filter(each -> !each.isView()).toList()) {
      Path path = folder.path().resolve(table.name() + ".parquet");
      List<Column> columns = table.columns();
      Dehydrator<@Nullable Object[]> fields =
          (row, out) ->
              IntStream.range(0, row.length)
                  .filter(at -> row[at] != null)
                  .forEach(at -> out.write(columns.get(at).name(), row[at]));
      try (ParquetWriter<@Nullable Object[]> file =
          ParquetWriter.writeFile(schema(table), path.toFile(), fields)) {
        table.write(run, Query.ALL, new Parquet(file, columns));
      } catch (TooLargeException e) {
        Files.delete(path);
        notes.add(path.getFileName() + " is not written: " + e.getMessage());
      }
    }
    return notes;
  }

  private static MessageType schema(Table table) {
    return new MessageType(
        table.name(),
        table.columns().stream()
            .<Type>map(
                column ->
                    (switch (column.type()) {
                          case STRING ->
                              Types.optional(PrimitiveTypeName.BINARY)
                                  .as(LogicalTypeAnnotation.stringType());
                          case INTEGER -> Types.optional(PrimitiveTypeName.INT64);
                          case NUMBER -> Types.optional(PrimitiveTypeName.DOUBLE);
                          case BOOLEAN -> Types.optional(PrimitiveTypeName.BOOLEAN);
                        })
                        .named(column.name()))
            .toList());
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
    if (columns.get(column).type() == Column.Type.NUMBER) {
      putReal((double) value);
    } else {
      values[column] = value;
    }
  }

  @Override
  protected void putSeconds(long nanos) {
    putReal(nanos / 1e9);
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
    try {
      file.write(values);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
