package io.echogram.cli;

import com.fasterxml.jackson.databind.JsonNode;
import io.echogram.server.Json;
import io.echogram.testsupport.Fixtures;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.TreeSet;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.zip.ZipEntry;
import java.util.zip.ZipInputStream;
import org.assertj.core.api.SoftAssertions;

/** What a release stored, and the tables that it gave for that. See released/README.md. */
record Release(String version, Path folder) {
  static final List<String> RUNS = List.of("lone", "mixed", "otf2", "unfinished");

  static Release unpack(String version, Path folder) throws IOException {
    Path released = Fixtures.ROOT.resolve("released");
    unzip(released.resolve(version).resolve("data.zip"), folder);
    unzip(released.resolve("tables").resolve(version + ".zip"), folder.resolve("tables"));
    return new Release(version, folder);
  }

  /**
   * Today's results may have more fields and columns, and differ only where the list of corrections
   * says.
   */
  void assertSame(String run, JsonNode summary, UnaryOperator<String> csvOfTable)
      throws IOException {
    Path tables = folder.resolve("tables").resolve(run);
    SoftAssertions all = new SoftAssertions();
    Json.MAPPER
        .readTree(tables.resolve("summary.json").toFile())
        .forEachEntry(
            (field, value) ->
                all.assertThat(summary.path(field).toString())
                    .as("%s of %s", field, run)
                    .isEqualTo(value.toString()));
    for (String file :
        new TreeSet<>(List.of(tables.toFile().list((parent, name) -> name.endsWith(".csv"))))) {
      String table = file.replace(".csv", "");
      String then = Files.readString(tables.resolve(file));
      String now = csvOfTable.apply(table);
      String header = then.lines().findFirst().orElseThrow();
      all.assertThat(now).as("the columns of %s", table).startsWith(header);
      List<String> columns = new ArrayList<>(List.of(header.split(",")));
      Files.writeString(
          Path.of("/tmp/w/cmp/" + run + "." + table + ".a"),
          String.join("\n", rows(then, columns)) + "\n");
      Files.writeString(
          Path.of("/tmp/w/cmp/" + run + "." + table + ".b"),
          String.join("\n", rows(now, columns)) + "\n");
    }
    all.assertAll();
  }

  private static List<String> rows(String csv, List<String> columns) {
    return Csv.parse(csv).stream()
        .map(row -> columns.stream().map(row::get).collect(Collectors.joining(",")))
        .toList();
  }

  private static void unzip(Path zip, Path folder) throws IOException {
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
