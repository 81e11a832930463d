package io.echogram.server.runs;

import io.echogram.analysis.run.Summary;
import io.echogram.schemas.Labels;
import io.echogram.schemas.Values;
import io.echogram.server.table.Column;
import io.echogram.server.table.TextWriter;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.stream.Stream;

/** The run list as a flat table. */
public final class RunList {
  private static final List<Column> COLUMNS =
      List.of(
          Column.text("run", "Its name."),
          Column.text("status", "running, complete or incomplete."),
          Column.text("created", "When it began to be processed, in UTC."),
          Column.integer("ranks", "Its ranks."),
          Column.number("duration_s", "Its length."),
          Column.integer("messages", "Its messages."),
          Column.integer("bytes", "Their size."),
          Column.integer("errors", "Its findings that are errors."),
          Column.integer("warnings", "Those that are warnings."),
          Column.text("first_error", "The kind of the first error."));

  private RunList() {}

  /**
   * Whether each word of a filter is in a run's name, its status, the kind of its first error, or
   * one of its labels, as KEY=VALUE.
   */
  public static boolean matches(Overview run, String filter) {
    String text =
        String.join(
                " ",
                run.summary().run(),
                run.summary().status(),
                Objects.toString(run.firstError(), ""),
                String.join(" ", Labels.pairs(run.labels())))
            .toLowerCase(Locale.ROOT);
    return Stream.of(filter.toLowerCase(Locale.ROOT).split("\\s+")).allMatch(text::contains);
  }

  /** With a column label_KEY for each key that a run has. */
  public static void writeCsv(List<Overview> runs, OutputStream stream) throws IOException {
    List<String> keys =
        runs.stream().flatMap(run -> run.labels().keySet().stream()).distinct().sorted().toList();
    try (TextWriter out =
        TextWriter.csv(
            Stream.concat(
                    COLUMNS.stream(), keys.stream().map(key -> Column.text("label_" + key, "")))
                .toList(),
            stream)) {
      for (Overview each : runs) {
        Summary run = each.summary();
        out.text(run.run())
            .text(run.status())
            .text(each.created())
            .integer(run.ranks())
            .seconds(Math.round(1e9 * run.durationS()))
            .integer(run.messages());
        Stream.of(run.bytes(), each.errors(), each.warnings())
            .forEach(count -> out.integer(count == null ? Values.UNKNOWN : count));
        out.text(each.firstError());
        keys.forEach(key -> out.text(each.labels().get(key)));
      }
    }
  }
}
