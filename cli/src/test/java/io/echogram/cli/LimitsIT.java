package io.echogram.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Extreme traces, under the launcher's own heap or less. */
class LimitsIT {
  @TempDir Path folder;

  @Test
  void fiveMillionSendsThatAreNeverReceivedCostDiskAndNotHeap() throws IOException {
    int sends = 5_000_000;
    Path trace =
        write(
            sends,
            i -> "15 " + i + " 3 0 PTP 1 1_2_" + i % 100 + "_1 8\n",
            "16 " + sends + " 3 0 PTP 2 1_2_7_1\n7 " + sends + " 1 1\n7 " + sends + " 1 2\n");

    Echogram small =
        Echogram.startWith(
            Map.of("ECHOGRAM_JAVA_OPTS", "-Xmx512m"), folder, "analyze", trace, "--out", "results");
    assertThat(small.awaitExit()).as(small.err()).isZero();

    JsonNode summary = new ObjectMapper().readTree(folder.resolve("results/summary.json").toFile());
    assertThat(summary.get("unmatched_sends").asInt()).isEqualTo(sends - 1);
    // The one receive gets the oldest send with its tag, which went to disk long before.
    assertThat(Csv.read(folder.resolve("results/links.csv")).get(0))
        .containsEntry("latency_max_s", (sends - 7) + ".000000000");
    try (Stream<String> rows = Files.lines(folder.resolve("results/unmatched.csv"))) {
      assertThat(rows.count() - 1).isEqualTo(sends - 1);
    }
  }

  @ParameterizedTest
  @CsvSource({
    "100100, '12 0 2 1 call NA', nested calls",
    "500100, '6 0 c# 1 0 c#', containers",
    "1000100, '12 0 2 1 f# NA|13 0 2 1', names"
  })
  void pastALimitTheRefusalIsOneLineWithItsPlace(int count, String lines, String what)
      throws IOException {
    Path trace =
        write(count, i -> lines.replace("#", Integer.toString(i)).replace('|', '\n') + "\n", "");

    assertThat(Echogram.run(2, folder, "analyze", trace).err())
        .hasLineCount(1)
        .containsPattern("extreme.trace:\\d+: ")
        .contains(what, "limit");
  }

  private Path write(int count, IntFunction<String> lines, String end) throws IOException {
    return ExtremeTrace.write(folder.resolve("extreme.trace"), count, lines, end);
  }
}
