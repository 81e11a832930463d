package io.echogram.server.report;

import com.fasterxml.jackson.databind.JsonNode;
import io.echogram.schemas.Durations;
import io.echogram.schemas.Labels;
import io.echogram.server.table.Row;
import java.io.PrintStream;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Several runs, for the terminal. */
public final class RunsText {
  private static final int TOP = 8;

  private RunsText() {}

  /** Takes summaries as the API gives them. */
  public static void printList(JsonNode runs, PrintStream out) {
    List<List<String>> rows =
        new ArrayList<>(
            List.of(
                List.of(
                    "run",
                    "status",
                    "created (UTC)",
                    "labels",
                    "ranks",
                    "run time",
                    "messages",
                    "errors",
                    "warnings")));
    for (JsonNode run : runs) {
      rows.add(
          List.of(
              run.path("run").asText(),
              run.path("status").asText()
                  + (run.hasNonNull("first_error") ? ", " + run.get("first_error").asText() : ""),
              run.path("created").asText().replace('T', ' ').replace("Z", ""),
              labels(run),
              run.path("ranks").asText(),
              Durations.describe(Math.round(1e9 * run.path("duration_s").asDouble())),
              Words.number(run.path("messages").asLong()),
              run.path("errors").asText("-"),
              run.path("warnings").asText("-")));
    }
    if (runs.isEmpty()) {
      out.println("There are no such runs.");
    } else {
      Words.table(out, 4, rows);
    }
    if (runs.findValues("errors").stream().anyMatch(JsonNode::isNull)) {
      out.println("Findings that show as - are still being worked out.");
    }
  }

  public static String labels(JsonNode run) {
    Map<String, String> labels = new LinkedHashMap<>();
    run.path("labels")
        .properties()
        .forEach(label -> labels.put(label.getKey(), label.getValue().asText()));
    return String.join(" ", Labels.pairs(labels));
  }

  /** Takes the rows of the two tables of a sweep. */
  public static void printSweep(String key, List<Row> runs, List<Row> growth, PrintStream out) {
    List<List<String>> rows =
        new ArrayList<>(
            List.of(
                List.of(
                    key,
                    "run",
                    "ranks",
                    "run time",
                    "mean ± spread",
                    "speed-up",
                    "strong eff.",
                    "parallel eff.",
                    "balance",
                    "serialisation",
                    "transfer")));
    for (Row run : runs) {
      rows.add(
          Stream.concat(
                  Stream.of(
                      run.text("value"),
                      run.text("run"),
                      run.text("ranks"),
                      time(run, "duration_s"),
                      run.integer("runs") > 1
                          ? time(run, "mean_s") + " ± " + time(run, "stddev_s")
                          : ""),
                  Stream.of(
                          "speedup",
                          "strong_scaling_efficiency",
                          "parallel_efficiency",
                          "load_balance",
                          "serialisation_efficiency",
                          "transfer_efficiency")
                      .map(column -> Words.figure(run.number(column))))
              .toList());
    }
    Words.table(out, 2, rows);
    out.println(
        "\nIf the problem grows with the ranks (weak scaling), the speed-up is itself the efficiency.");
    runs.stream()
        .filter(run -> !run.text("note").isEmpty())
        .forEach(run -> out.println(Words.plain(run.text("run") + ": " + run.text("note"))));
    String last = growth.isEmpty() ? "" : growth.get(growth.size() - 1).text("value");
    List<List<String>> grown =
        growth.stream()
            .filter(row -> row.text("value").equals(last) && row.nanos("growth_s") > 0)
            .limit(TOP)
            .map(
                row ->
                    List.of(
                        row.text("kind"),
                        row.text("name"),
                        time(row, "time_s"),
                        "+" + time(row, "growth_s")))
            .toList();
    if (!grown.isEmpty()) {
      out.println(
          "\n"
              + Words.plain(
                  "What grows from "
                      + key
                      + "="
                      + growth.get(0).text("value")
                      + " to "
                      + last
                      + ", on the mean rank"));
      Words.table(out, 2, grown);
    }
  }

  private static String time(Row row, String column) {
    return row.text(column).isEmpty() ? "-" : Durations.describe(row.nanos(column));
  }
}
