package io.echogram.server.export;

import blue.strategic.parquet.Dehydrator;
import blue.strategic.parquet.ParquetWriter;
import io.echogram.analysis.measure.TooLargeException;
import io.echogram.analysis.run.Query;
import io.echogram.analysis.run.RunView;
import io.echogram.server.Tables;
import io.echogram.server.report.ResultFolder;
import io.echogram.server.table.Column;
import io.echogram.server.table.Table;
import io.echogram.server.table.ValuesWriter;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;
import org.apache.parquet.schema.Type;
import org.apache.parquet.schema.Types;
import org.jspecify.annotations.Nullable;

/** Writes every table as a Parquet file. Rows go out a group at a time, so memory stays small. */
public final class Parquet {
  private Parquet() {}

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
                  .forEach(
                      at -> out.write(columns.get(at).name(), typed(columns.get(at), row[at])));
      try (ParquetWriter<@Nullable Object[]> file =
          ParquetWriter.writeFile(schema(table), path.toFile(), fields)) {
        table.write(run, Query.ALL, new ValuesWriter(columns.size(), row -> add(row, file)));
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

  private static Object typed(Column column, @Nullable Object value) {
    Object plain = Objects.requireNonNull(ValuesWriter.plain(value));
    return column.type() == Column.Type.NUMBER && plain instanceof Long whole
        ? Double.valueOf(whole)
        : plain;
  }

  private static void add(@Nullable Object[] row, ParquetWriter<@Nullable Object[]> file) {
    try {
      file.write(row);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
