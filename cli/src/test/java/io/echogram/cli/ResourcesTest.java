package io.echogram.cli;

import static io.echogram.testsupport.Fixtures.corpus;
import static io.echogram.testsupport.Fixtures.requireTool;
import static io.echogram.testsupport.Fixtures.sample;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.echogram.analysis.run.Query;
import io.echogram.analysis.run.RunView;
import io.echogram.server.report.SummaryText;
import io.echogram.server.table.Row;
import io.echogram.testsupport.Fixtures;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Paje variables, against pj_dump and against arithmetic. */
class ResourcesTest {
  private static final Replay REPLAY = new Replay(3, 200, 1000);

  private static final String HEADER =
      """
      %EventDef PajeDefineContainerType 0
      % Alias string
      % Type string
      % Name string
      %EndEventDef
      %EventDef PajeDefineVariableType 1
      % Alias string
      % Type string
      % Name string
      % Color color
      %EndEventDef
      %EventDef PajeCreateContainer 2
      % Time date
      % Alias string
      % Type string
      % Container string
      % Name string
      %EndEventDef
      %EventDef PajeAddVariable 3
      % Time date
      % Type string
      % Container string
      % Value double
      %EndEventDef
      0 H 0 HOST
      1 V H load "1 1 1"
      2 0 h H 0 node
      """;

  @AfterAll
  static void close() {
    REPLAY.close();
  }

  @ParameterizedTest
  @CsvSource({
    "pajeng_categories",
    "pajeng_ms",
    "pajeng_variables",
    "pajeng_simu-mardi",
    "pajeng_native_sample"
  })
  void integralsEqualThoseOfPjDump(String name) throws Exception {
    assertIntegralsOfPjDump(corpus("paje/" + name + ".trace").toAbsolutePath());
  }

  @Test
  void simGridsUseOfLinksHasTheIntegralsOfPjDump(@TempDir Path folder) throws Exception {
    // pj_dump refuses the links that draw the platform, which lack their size.
    List<String> lines = Files.readAllLines(corpus("smpi/nonblocking_resource.trace"));
    lines.removeIf(line -> line.matches("1[56] .*"));

    assertIntegralsOfPjDump(Files.write(folder.resolve("use.trace"), lines));
  }

  private static void assertIntegralsOfPjDump(Path trace) throws Exception {
    requireTool("pj_dump");
    Map<String, Double> expected = new HashMap<>();
    Fixtures.run(Path.of("."), "pj_dump", "-z", "-l", "12", trace.toString())
        .lines()
        .map(line -> line.split(", "))
        .filter(row -> row[0].equals("Variable"))
        .forEach(
            row ->
                expected.merge(
                    row[1] + "/" + row[2],
                    Double.parseDouble(row[5]) * Double.parseDouble(row[6]),
                    Double::sum));
    RunView run = REPLAY.load(trace);

    assertThat(expected).isNotEmpty();
    for (String by : List.of("by=window", "by=run")) {
      Map<String, Double> found = new HashMap<>();
      for (Row row : Replay.rows(run, "resources", by)) {
        found.merge(
            row.text("container") + "/" + row.text("variable"),
            row.number("mean") * row.number("covered_s"),
            Double::sum);
      }
      assertThat(expected).containsKeys(found.keySet().toArray(String[]::new));
      // pj_dump reads values as floats of 24 bits.
      expected.forEach(
          (series, integral) ->
              assertThat(found.getOrDefault(series, 0.0))
                  .as(series)
                  .isCloseTo(integral, within(1e-9 + 1e-6 * Math.abs(integral))));
    }
  }

  @Test
  void aBackdatedAdditionCountsFromItsOwnTime(@TempDir Path folder) throws IOException {
    // 10 from 0 s to 3 s, and then, written later, 4 from 1 s to 3.5 s.
    String events = "3 0 V h 10\n3 3 V h -10\n3 1 V h 4\n3 3.5 V h -4\n";
    RunView run =
        REPLAY.load(
            Files.writeString(folder.resolve("back.trace"), HEADER + events), "--window=1s");

    assertThat(Replay.rows(run, "resources"))
        .extracting(row -> row.number("mean"))
        .containsExactly(10.0, 14.0, 14.0, 4.0);
    assertThat(Replay.rows(run, "resources", "from=0.5", "to=2", "by=run"))
        .extracting(row -> row.number("integral"))
        .containsExactly(19.0);
    assertThat(Replay.anomalyKinds(run)).containsExactly("backdated_value");
  }

  @Test
  void aTinyWindowIsWidened() {
    Path trace = corpus("paje/pajeng_variables.trace");

    assertThat(Replay.rows(REPLAY.load(trace, "--window=1ns"), "resources")).hasSize(268);
  }

  @Test
  void theSummaryShowsVariablesAndNetworkLinks() {
    // 10 for 0.32 s, 13 for 0.21 s and 11 for 0.81 s.
    assertThat(summary(corpus("paje/pajeng_variables.trace")))
        .containsPattern("VAR +p1 +11.07 +1 +11.07");
    assertThat(summary(sample("halo.trace")))
        .containsPattern("Most used network links\n.*\n +uplink_");
  }

  private static String summary(Path trace) {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    new SummaryText(REPLAY.load(trace), Query.ALL, new PrintStream(bytes, true, UTF_8)).print();
    return bytes.toString(UTF_8);
  }
}
