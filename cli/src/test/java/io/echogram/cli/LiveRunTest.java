package io.echogram.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import io.echogram.analysis.run.RunView;
import io.echogram.analysis.run.Summary;
import io.echogram.cli.load.Trace;
import io.echogram.cli.load.TraceOptions;
import io.echogram.schemas.BadInputException;
import io.echogram.schemas.anomaly.LiveAnomalies;
import io.echogram.testsupport.Fixtures;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Optional;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;

class LiveRunTest {
  private static final Replay REPLAY = new Replay();

  @AfterAll
  static void close() {
    REPLAY.close();
  }

  @Test
  void aDeadlockedRunTellsWhereItsRanksWere() {
    RunView run = REPLAY.load(Fixtures.sample("deadlock.trace"));

    assertThat(Replay.rows(run, "current"))
        .extracting(row -> row.text("rank"), row -> row.text("function"))
        .containsExactly(
            tuple("rank-0", "PMPI_Send"),
            tuple("rank-1", "PMPI_Send"),
            tuple("rank-2", "PMPI_Send"),
            tuple("rank-3", "PMPI_Send"));
    assertThat(Replay.rows(run, "current", "rank=rank-2")).hasSize(1);
  }

  @Test
  void aRunThatEndedWellHasNoCurrentCalls() {
    assertThat(Replay.rows(REPLAY.load(Fixtures.sample("late_sender.trace")), "current")).isEmpty();
  }

  @Test
  void aPacedReplayIsNeverAheadOfItsClockAndGivesTheSameTables() {
    Path trace = Fixtures.sample("late_sender.trace");
    long began = System.nanoTime();
    RunView paced = REPLAY.load("paced", Replay.trace(trace).withSpeed(2));

    // The program sleeps for three quarters of a second.
    assertThat(System.nanoTime() - began).isGreaterThan(375_000_000);
    assertThat(Replay.allTables(paced)).isEqualTo(Replay.allTables(REPLAY.load(trace)));
  }

  @Test
  void aSimulationThatDiedBeforeWritingStillLeavesARunWithEveryTable() {
    Trace trace =
        live(new byte[0]).withLastWord(s -> s.anomaly(LiveAnomalies.SIMULATION_FAILED, "died"));

    assertThatThrownBy(() -> trace.read("stillborn", REPLAY)).hasMessageContaining("empty");

    RunView run = REPLAY.runs().open("stillborn");
    assertThat(Summary.of(run).status()).isEqualTo("incomplete");
    assertThat(Replay.anomalyKinds(run)).startsWith("simulation_failed");
    assertThat(Replay.allTables(run).get("links")).hasLineCount(1);
  }

  @Test
  void pipedGzipIsRefusedWithTheWayRound() throws IOException {
    ByteArrayOutputStream packed = new ByteArrayOutputStream();
    try (GZIPOutputStream out = new GZIPOutputStream(packed)) {
      out.write("%EventDef PajeDefineContainerType 0\n".getBytes(UTF_8));
    }

    assertThatThrownBy(() -> live(packed.toByteArray()).read("packed", REPLAY))
        .isInstanceOf(BadInputException.class)
        .hasMessageContaining("zcat");
    assertThat(REPLAY.runs().all()).extracting(RunView::name).doesNotContain("packed");
  }

  private static Trace live(byte[] bytes) {
    return Trace.live(
        Path.of("live"), new ByteArrayInputStream(bytes), new TraceOptions(), Optional.empty());
  }
}
