package io.echogram.cli.runs;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.echogram.cli.Api;
import io.echogram.cli.Csv;
import io.echogram.cli.Echogram;
import io.echogram.cli.RingTrace;
import io.echogram.cli.SharedServer;
import io.echogram.testsupport.Fixtures;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Labels, the run list, sweeps and comparisons, as users reach them. */
class ManyRunsIT {
  @TempDir static Path folder;

  private static final SharedServer SERVER = SharedServer.get();
  private static final Api API = SERVER.api();
  private static final String URL = "--server=" + API.url();

  /** A step takes 6 ms, so these take 96, 48, 60 and 30 ms. */
  @BeforeAll
  static void load() throws IOException {
    int[][] runs = {{1, 4, 16}, {2, 8, 8}, {3, 8, 10}, {10, 16, 5}};
    for (int[] run : runs) {
      SERVER.load(
          "ring-" + run[0],
          RingTrace.write(folder.resolve(run[0] + ".trace"), run[1], run[2]),
          "--label=study=ring",
          "--label=ranks=" + run[1]);
    }
    SERVER.load(
        "ring-stuck", Fixtures.sample("deadlock.trace"), "--label=study=ring", "--label=ranks=32");
  }

  @Test
  void runsAreListedInNaturalOrderWithTheirErrors() {
    List<Map<String, String>> rows =
        Csv.parse(API.text("/api/v1/runs?label=study=ring&format=csv"));
    assertThat(rows)
        .extracting(
            row -> row.get("run") + " " + row.get("label_ranks") + " " + row.get("first_error"))
        .containsExactly(
            "ring-1 4 ", "ring-2 8 ", "ring-3 8 ", "ring-10 16 ", "ring-stuck 32 deadlock");
    assertThat(API.json("/api/v1/runs?filter=RING+ranks=8").findValuesAsText("run"))
        .containsExactly("ring-2", "ring-3");
    assertThat(Echogram.run(0, folder, "runs", URL, "--label", "study=ring").out())
        .containsSubsequence("ring-2", "ring-10", "ring-stuck", "deadlock");
  }

  @Test
  void labelsChangeAndRunsAreDeletedByCommands() {
    SERVER.load(
        "relabelled", Fixtures.sample("late_sender.trace"), "--label=draft=yes", "--label=kept=é");
    Echogram.run(0, folder, "label", "relabelled", "size=1=2", "draft=", URL);
    assertThat(API.json(Api.run("relabelled")).get("labels"))
        .hasToString("{\"kept\":\"é\",\"size\":\"1=2\"}");
    Echogram.run(0, folder, "delete", "relabelled", URL);
    assertThat(API.send("GET", Api.run("relabelled")).statusCode()).isEqualTo(404);
  }

  @Test
  void aSweepHasMeansAndSpreadsAndLeavesOutTheDeadlock() {
    Echogram.run(
        0, folder, "sweep", "--by", "ranks", "--label", "study=ring", "--out", "sweep", URL);
    List<Map<String, String>> rows = Csv.read(folder.resolve("sweep/sweep.csv"));
    assertThat(rows).extracting(row -> row.get("value")).containsExactly("4", "8", "8", "16", "32");
    assertThat(rows.get(1))
        .containsEntry("runs", "2")
        .containsEntry("mean_s", "0.054000000")
        .containsEntry("stddev_s", "0.008485281");
    assertThat(Double.parseDouble(rows.get(3).get("speedup"))).isEqualTo(3.2);
    assertThat(Double.parseDouble(rows.get(3).get("strong_scaling_efficiency"))).isEqualTo(0.8);
    assertThat(rows.get(4)).containsEntry("speedup", "");
    assertThat(rows.get(4).get("note")).contains("deadlock");
    assertThat(Csv.read(folder.resolve("sweep/sweep_growth.csv")))
        .filteredOn(row -> row.get("name").equals("(computing)"))
        .extracting(row -> row.get("time_s"))
        .containsExactly("0.016000000", "0.009000000", "0.005000000");
  }

  @Test
  void aRunThatDeadlockedIsNeverFaster() {
    assertThat(
            Echogram.run(
                    1, folder, "compare", "ring-1", "ring-stuck", "--fail-if-slower", "5%", URL)
                .out())
        .startsWith("B (ring-stuck) deadlocked")
        .doesNotContain("faster");
    JsonNode length = API.json(Api.run("ring-1") + "/compare/ring-stuck?section=run").get(0);
    assertThat(length.get("relative_change").isNull()).isTrue();
    assertThat(
            API.json(Api.run("ring-1") + "/compare/ring-2?section=run").get(0).get("note").asText())
        .contains("50.0% less time");
  }

  @Test
  void aPagedTableComesWholeAndADeepPageIsItsPart() throws IOException {
    SERVER.load("many-messages", RingTrace.write(folder.resolve("many.trace"), 40, 800));
    String messages = Api.run("many-messages") + "/messages?format=csv";
    List<String> all = API.text(messages + "&limit=all").lines().toList();
    assertThat(all).hasSize(1 + 2 * 40 * 800);
    assertThat(API.text(messages + "&offset=60001&limit=99").lines().skip(1))
        .containsExactlyElementsOf(all.subList(60002, 60101));
    assertThat(Csv.parse(API.text(messages + "&sort=-bytes&limit=1")).get(0))
        .containsEntry("bytes", "807000");
  }

  @Test
  void findingsAreSeriesThatTheShippedRulesFireOn() throws Exception {
    Echogram.await(
        "the series",
        () ->
            API.text("/metrics")
                .contains(
                    "echogram_run_findings{kind=\"deadlock\",run=\"ring-stuck\",severity=\"error\"} 1"));
    Fixtures.run(
        Fixtures.ROOT.resolve("docker"),
        Fixtures.requireTool("promtool").toString(),
        "test",
        "rules",
        "alerts.test.yml");
  }

  @Test
  void duckDbReadsTheParquetFilesWithTheirTypes() throws Exception {
    String duckdb = Fixtures.requireTool("duckdb").toString();
    Echogram.run(0, folder, "export", "ring-2", "--format", "parquet", "--out", "parquet", URL);
    Fixtures.run(
        folder,
        duckdb,
        "-c",
        "copy (select count(*), sum(bytes), max(received_s), typeof(any_value(bytes)), typeof(any_value(collective)), count(repair) from 'parquet/messages.parquet') to 'said.csv' (header false)");
    assertThat(folder.resolve("said.csv"))
        .hasContent("128," + 16 * (8 * 8 + 28) + ",0.048,BIGINT,BOOLEAN,0");
  }
}
