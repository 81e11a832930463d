package io.echogram.cli.diagnosis;

import static io.echogram.cli.diagnosis.Simulations.kinds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.echogram.analysis.check.Finding;
import io.echogram.analysis.check.Findings;
import io.echogram.analysis.run.RunView;
import io.echogram.cli.Replay;
import io.echogram.cli.Smpi;
import io.echogram.server.table.Row;
import io.echogram.testsupport.Needs;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * What must hold for every correct program. The property echogram.programs says how many are tried.
 */
@Needs("smpirun")
class InvariantsTest {
  @TempDir static Path folder;

  @BeforeAll
  static void compile() throws Exception {
    Smpi.install(folder, Simulations.source("random.c"));
  }

  static IntStream seeds() {
    // In 168, a rank polls for one that waits for the victim.
    return IntStream.concat(
        IntStream.of(168), IntStream.rangeClosed(1, Integer.getInteger("echogram.programs", 12)));
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void aRandomProgramWithOneSlowRank(int seed) throws Exception {
    Random random = new Random(seed * 7919L);
    int ranks = 4 + random.nextInt(5);
    int victim = random.nextInt(ranks);
    Simulations.Ended ended =
        Simulations.watch(folder, Simulations.smpirun(folder, ranks, "random", seed, victim));
    assertThat(ended.status()).isZero();
    Map<String, Double> lives =
        ended
            .out()
            .lines()
            .map(line -> line.split(" "))
            .collect(Collectors.toMap(words -> words[0], words -> Double.valueOf(words[1])));
    try (Replay replay = new Replay()) {
      RunView run = replay.load(ended.trace());
      assertThat(Findings.of(run)).noneMatch(Finding::isError);
      assertThat(kinds(run)).doesNotContain("unknown_waits", "recording_gap", "clock_skew");
      assertThat(Replay.rows(run, "call_paths"))
          .filteredOn(row -> row.text("path").contains("MPI_"))
          .isNotEmpty()
          .allSatisfy(
              row -> assertThat(row.nanos("wait_s")).isBetween(0L, row.nanos("inclusive_s")));
      assertThat(Replay.rows(run, "balance"))
          .hasSize(ranks)
          .allSatisfy(
              row -> {
                assertThat(row.number("mpi_s")).isNotNegative();
                assertThat(row.number("compute_s") + row.number("wait_s") + row.number("mpi_s"))
                    .isCloseTo(lives.get(row.text("rank")), within(1e-6));
              });
      List<Row> path = Replay.rows(run, "critical_path");
      assertThat(path.stream().mapToDouble(row -> row.number("time_s")).sum())
          .isCloseTo(Collections.max(lives.values()), within(1e-6));
      assertThat(path.get(0).text("rank")).isEqualTo("rank-" + victim);
      // The victim's five delays of 50 ms.
      assertThat(path.get(0).number("time_s")).isGreaterThan(0.25);
      assertThat(Findings.of(run))
          .filteredOn(
              found ->
                  found.kind().label().matches("late_.*|early_reduce|collective_wait|imbalance"))
          .isNotEmpty()
          .extracting(Finding::rank)
          .containsOnly("rank-" + victim);
    }
  }
}
