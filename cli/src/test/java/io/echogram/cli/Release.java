package io.echogram.cli;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.echogram.analysis.time.TimeSplit;
import io.echogram.server.Json;
import io.echogram.testsupport.Fixtures;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipInputStream;
import org.assertj.core.api.SoftAssertions;

/** What a release stored, and the tables that it gave for that. See released/README.md. */
record Release(String version, Path folder) {
  static final String FIRST = "0.1.0";

  /** From this release on, the warnings of one cause count once. */
  private static final String MERGED_FINDINGS = "0.3.0";

  /** The trace lacks some receives of two ranks. 0.1.0 gave their waits as if it had all. */
  private static final Map<String, List<String>> UNKNOWN_IN_MIXED =
      Map.of(
          "balance",
          List.of("wait_s", "mpi_s"),
          "efficiency",
          List.of("wait_s", "mpi_s"),
          "matrix",
          List.of("wait_s"),
          "waits",
          List.of("count", "wait_s", "top_cause", "top_cause_s"));

  static Release unpack(String version, Path folder) throws IOException {
    Path released = Fixtures.ROOT.resolve("released");
    unzip(released.resolve(version).resolve("data.zip"), folder);
    unzip(released.resolve("tables").resolve(version + ".zip"), folder.resolve("tables"));
    return new Release(version, folder);
  }

  List<String> finishedRuns() {
    return Stream.of(folder.resolve("tables").toFile().list())
        .filter(run -> !run.equals("unfinished"))
        .sorted()
        .toList();
  }

  /**
   * Today's results may have more fields and columns, and findings, fixes and notes may be worded
   * anew. The warnings of one cause are now one finding, which lists their kinds.
   */
  void assertSame(
      String run, JsonNode summary, UnaryOperator<String> csvOfTable, String... corrected)
      throws IOException {
    Path tables = folder.resolve("tables").resolve(run);
    SoftAssertions all = new SoftAssertions();
    ((ArrayNode) summary.get("anomalies"))
        .removeIf(
            anomaly ->
                version.equals(FIRST)
                    && anomaly.get("kind").asText().equals("unrouted_collective"));
    if (summary.hasNonNull("warnings") && version.compareTo(MERGED_FINDINGS) < 0) {
      ((ObjectNode) summary)
          .put(
              "warnings",
              comparable("findings", csvOfTable.apply("findings")).stream()
                  .filter(row -> row.get("severity").equals("warning"))
                  .count());
    }
    ((ObjectNode) Json.MAPPER.readTree(tables.resolve("summary.json").toFile()))
        .<ObjectNode>without("created")
        .forEachEntry(
            (field, value) ->
                all.assertThat(summary.path(field).toString())
                    .as("%s of %s", field, run)
                    .isEqualTo(value.toString()));
    for (String file :
        new TreeSet<>(List.of(tables.toFile().list((parent, name) -> name.endsWith(".csv"))))) {
      String table = file.replace(".csv", "");
      if (List.of(corrected).contains(table)) {
        continue;
      }
      String then = Files.readString(tables.resolve(file));
      String now = csvOfTable.apply(table);
      String header = then.lines().findFirst().orElseThrow();
      all.assertThat(now).as("the columns of %s", table).startsWith(header);
      List<String> columns =
          table.equals("findings")
              ? List.of("severity", "kind")
              : List.of(header.replaceFirst("^fix,", "").split(","));
      List<Map<String, String>> expected = comparable(table, then);
      List<Map<String, String>> actual = comparable(table, now);
      actual.forEach(row -> row.replace("note", TimeSplit.UNCATEGORISED, ""));
      if (version.equals(FIRST) && run.equals("mixed") && expected.size() == actual.size()) {
        for (int row = 0; row < expected.size(); row++) {
          for (String column : UNKNOWN_IN_MIXED.getOrDefault(table, List.of())) {
            if (actual.get(row).get(column).isEmpty()) {
              expected.get(row).put(column, "");
            }
          }
        }
      }
      all.assertThat(lines(actual, columns))
          .as("%s of %s", table, run)
          .isEqualTo(lines(expected, columns));
    }
    all.assertAll();
  }

  /** Without the kinds of rows that have been added, and the notes, which are no results. */
  private static List<Map<String, String>> comparable(String table, String csv) {
    return Csv.parse(csv).stream()
        .filter(
            row ->
                switch (table) {
                  case "findings" -> !row.get("severity").equals("note");
                  case "functions" -> !row.get("function").equals("(computing)");
                  // 0.2.0 gave its replay's own error as a prediction.
                  case "prediction" -> row.get("scenario").equals("recorded");
                  case "matrix" -> !row.get("messages").equals("0");
                  default -> true;
                })
        .flatMap(row -> table.equals("findings") ? byKind(row) : Stream.of(row))
        .sorted(Comparator.comparing(row -> table.equals("findings") ? row.get("kind") : ""))
        .toList();
  }

  private static Stream<Map<String, String>> byKind(Map<String, String> finding) {
    return Stream.of(finding.getOrDefault("kinds", finding.get("kind")).split(","))
        .map(kind -> new HashMap<>(Map.of("severity", finding.get("severity"), "kind", kind)));
  }

  private static List<String> lines(List<Map<String, String>> rows, List<String> columns) {
    return rows.stream()
        .map(row -> columns.stream().map(row::get).collect(Collectors.joining(",")))
        .toList();
  }

  static void unzip(Path zip, Path folder) throws IOException {
    try (ZipInputStream in = new ZipInputStream(Files.newInputStream(zip))) {
      for (ZipEntry entry = in.getNextEntry(); entry != null; entry = in.getNextEntry()) {
        Path target = folder.resolve(entry.getName());
        Files.createDirectories(entry.isDirectory() ? target : target.getParent());
        if (!entry.isDirectory()) {
          Files.copy(in, target);
        }
      }
    }
  }
}
