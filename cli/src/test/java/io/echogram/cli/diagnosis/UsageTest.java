package io.echogram.cli.diagnosis;

import static io.echogram.schemas.Values.NONE;
import static io.echogram.schemas.Values.UNKNOWN;
import static org.assertj.core.api.Assertions.assertThat;

import io.echogram.analysis.run.RunView;
import io.echogram.cli.Replay;
import io.echogram.ingest.trace.TraceSink;
import io.echogram.ingest.trace.TraceSink.VariableKind;
import io.echogram.schemas.Usage;
import io.echogram.server.table.Row;
import java.util.List;
import java.util.function.IntFunction;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** Made-up jobs of 10 s, whose ranks r0 and r1 get only a part of a processor. */
class UsageTest {
  private static final long SECOND = 1_000_000_000;

  private final Replay replay = new Replay();

  @AfterEach
  void close() {
    replay.close();
  }

  @Test
  void tablesHaveCpuTimeAndMemoryForAnyRangeAndWindow() {
    RunView run = run(0.25, rank -> "0-7");

    Row whole = Replay.rows(run, "balance", "rank=r1").get(0);
    assertThat(whole.nanos("cpu_s")).isEqualTo(10 * SECOND / 4);
    assertThat(whole.nanos("starved_s")).isEqualTo(30 * SECOND / 4);
    assertThat(Replay.rows(run, "balance", "rank=r1", "from=1.1s", "to=3.1s").get(0).nanos("cpu_s"))
        .isEqualTo(SECOND / 2);
    assertThat(Replay.rows(run, "balance", "rank=r1", "by=window", "window=200ms"))
        .hasSize(50)
        .allSatisfy(window -> assertThat(window.nanos("cpu_s")).isEqualTo(SECOND / 20));
    Row rank = Replay.rows(run, "ranks", "rank=r2").get(0);
    assertThat(rank.text("host")).isEqualTo("node17");
    assertThat(rank.integer("threads")).isEqualTo(1);
    assertThat(rank.integer("peak_memory_bytes")).isEqualTo(9_000_000);
  }

  @Test
  void starvedRanksComeFirstWithTheReason() {
    assertThat(starved(run(0.5, rank -> rank < 2 ? "3" : Integer.toString(rank + 4))))
        .singleElement()
        .asString()
        .contains(
            "r0 on node17", "50% of its time", "The ranks r0, r1 are pinned to one core, CPU 3.");
    assertThat(starved(run(0.08, rank -> "0-1,4-5")))
        .singleElement()
        .asString()
        .contains("92% of its time", "Other processes");
    assertThat(starved(run(0.9, rank -> "0-7"))).isEmpty();
  }

  @Test
  void aTraceWithoutReadingsHasNoneAndNotZero() {
    RunView run = Script.play(replay, script -> script.call(0, "MPI_Barrier", 0, SECOND));

    assertThat(Replay.rows(run, "balance").get(0).nanos("cpu_s")).isEqualTo(UNKNOWN);
  }

  private static List<String> starved(RunView run) {
    return Replay.rows(run, "findings").stream()
        .limit(1)
        .filter(row -> row.text("kind").equals("cpu_starved"))
        .map(row -> row.text("message"))
        .toList();
  }

  private RunView run(double share, IntFunction<String> cpus) {
    return Script.playInBatches(replay, sink -> play(sink, share, cpus));
  }

  private static void play(TraceSink sink, double share, IntFunction<String> cpus) {
    int cpu = sink.variable(Usage.CPU_TIME, "s", VariableKind.ACCUMULATED);
    int starved = sink.variable(Usage.STARVED_TIME, "s", VariableKind.ACCUMULATED);
    int memory = sink.variable(Usage.MEMORY, "B", VariableKind.LEVEL);
    int call = sink.site("MPI_Comm_rank", null);
    for (int rank = 0; rank < Script.RANKS; rank++) {
      sink.runsOn(rank, "node17", cpus.apply(rank));
      double own = rank < 2 ? share : 1;
      for (int second = 0; second <= 10; second++) {
        long time = second * SECOND;
        sink.reading(rank, rank, cpu, time, 7 + own * second);
        sink.reading(rank, rank, starved, time, (1 - own) * second);
        sink.reading(rank, NONE, memory, time, second == 4 ? 9e6 : 5e6);
        sink.enter(rank, call, time);
        sink.leave(rank, time);
      }
    }
  }
}
