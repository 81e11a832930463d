package io.echogram.cli.diagnosis;

import static io.echogram.schemas.Values.NONE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.echogram.analysis.check.FindingKind;
import io.echogram.analysis.check.Findings;
import io.echogram.analysis.clock.Clocks;
import io.echogram.analysis.run.RunView;
import io.echogram.analysis.run.Summary;
import io.echogram.cli.Replay;
import io.echogram.cli.load.ClockPass;
import io.echogram.testsupport.Fixtures;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Consumer;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ClocksTest {
  private static final long[] SKEWS = {0, 40_000_000, -25_000_000, 7_000_000};

  private final Replay replay = new Replay();

  @AfterEach
  void close() {
    replay.close();
  }

  private RunView assertRecovered(Consumer<Script> events, long tolerance) {
    RunView skewed = Script.play(replay, SKEWS, Map.of(), events);
    assertThat(Findings.of(skewed).get(0).kind()).isEqualTo(FindingKind.CLOCK_SKEW);
    RunView corrected = Script.play(replay, SKEWS, Clocks.of(skewed).corrections(), events);
    for (int rank = 0; rank < Script.RANKS; rank++) {
      assertThat(Clocks.of(corrected).offset(rank)).isCloseTo(SKEWS[rank], within(tolerance));
    }
    assertThat(Findings.of(corrected))
        .noneMatch(finding -> finding.kind().label().startsWith("clock"));
    return corrected;
  }

  @Test
  void aOneWayRingGivesItsOffsetsBackToWithinItsShortestLatency() {
    Random random = new Random(1);
    long[] latencies = random.longs(40, 1000, 5000).toArray();
    assertRecovered(
        script -> {
          for (int at = 0; at < latencies.length; at++) {
            script.message(at % 4, (at + 1) % 4, at * 9000L, at * 9000L + latencies[at], 8, 8);
          }
        },
        1000);
  }

  @Test
  void aBarrierAloneGivesTheOffsetsAndThenTheTrueWaits() {
    RunView run =
        assertRecovered(
            script -> {
              for (int rank = 0; rank < Script.RANKS; rank++) {
                script.collective(rank, "MPI_Barrier", NONE, rank * 1_000_000L, 3_002_000);
              }
            },
            0);
    assertThat(Replay.rows(run, "waits"))
        .extracting(row -> row.nanos("wait_s"))
        .containsExactly(3_000_000L, 2_000_000L, 1_000_000L);
  }

  @Test
  void aSimulationHasOneClock() {
    assertThat(corrections(Fixtures.sample("halo.trace"))).isEmpty();
    assertThat(corrections(Fixtures.sample("mixed.trace"))).isEmpty();
  }

  private static Map<String, Long> corrections(Path trace) {
    return ClockPass.corrections(Replay.trace(trace));
  }

  @Test
  void aSimGridTraceShiftedByHandGetsItsOffsetBack(@TempDir Path folder) throws IOException {
    List<String> lines = new ArrayList<>();
    for (String line : Files.readAllLines(Fixtures.corpus("smpi/pingpong.trace"))) {
      String[] fields = line.split(" ");
      int container = Map.of("7", 3, "12", 3, "13", 3, "15", 5, "16", 5).getOrDefault(fields[0], 0);
      if (container > 0 && fields[container].equals("2")) {
        fields[1] = new BigDecimal(fields[1]).add(new BigDecimal("0.05")).toPlainString();
      }
      lines.add(String.join(" ", fields));
    }
    // Half of the shortest round trip that the program printed.
    assertThat(corrections(Files.write(folder.resolve("shifted.trace"), lines)).get("rank-1"))
        .isCloseTo(-50_000_000L, within(2_997_000L));
  }

  @ParameterizedTest
  @ValueSource(strings = {"otf/lulesh_8p/lulesh_8p.otf", "otf2/eztrace2/eztrace_log.otf2"})
  void noReceivePrecedesItsSendAfterCorrection(String name) {
    Path trace = Fixtures.corpus(name);
    RunView recorded = replay.load(trace);
    assertThat(Replay.anomalyKinds(recorded)).contains("receive_before_send");
    RunView corrected =
        replay.load(
            "corrected", Replay.trace(trace).withClockOffsets(Clocks.of(recorded).corrections()));
    assertThat(Replay.anomalyKinds(corrected)).doesNotContain("receive_before_send");
    assertThat(Summary.of(corrected).messages()).isEqualTo(Summary.of(recorded).messages());
  }
}
