package io.echogram.cli.diagnosis;

import static io.echogram.schemas.Values.NONE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.echogram.analysis.run.RunView;
import io.echogram.cli.Replay;
import io.echogram.ingest.stack.SampledThread;
import io.echogram.ingest.stack.Stack;
import io.echogram.ingest.trace.Collective;
import io.echogram.ingest.trace.TraceSink;
import io.echogram.schemas.Callers;
import io.echogram.server.table.Row;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * A made-up job under a timer of 200 Hz. In each step all ranks spend 6 parts in sweep, half of
 * that in sin, and 2 in pack. Rank r2 also spends 2 in refine. Then all meet in a reduction.
 */
class SampledFunctionsTest {
  private static final long MS = 1_000_000;
  private static final long LENGTH = 10_000 * MS;
  private static final long PERIOD = 5 * MS;
  private static final String SWEEP = "app::Grid::sweep(int)";

  private final Replay replay = new Replay();

  @AfterEach
  void close() {
    replay.close();
  }

  @ParameterizedTest
  @ValueSource(longs = {MS, 23 * MS, 2500 * MS})
  void theCauseIsWhatTheLateRankDoesMoreAndItsGainIsRight(long step) {
    RunView run = run(step, true);

    Row cause = Replay.rows(run, "causes").get(0);
    assertThat(List.of(cause.text("rank"), cause.text("function"), cause.text("source")))
        .containsExactly("r2", "refine", "/src/refine.c:12");
    assertThat(cause.nanos("caused_s")).isCloseTo(3 * LENGTH / 5, withinPercentage(15));
    Row fix = Replay.rows(run, "fixes").get(0);
    assertThat(fix.text("fix"))
        .matches("r2 spends .* s in refine \\(refine.c:12\\), and the mean rank .*s\\.");
    assertThat(fix.nanos("gain_s")).isCloseTo(LENGTH * 15 / 100, withinPercentage(15));
    assertThat(predicted(run, "Grid::sweep=2")).isCloseTo(LENGTH * 7 / 10, withinPercentage(4));
    assertThat(predicted(run, "refine=4")).isCloseTo(LENGTH * 85 / 100, withinPercentage(4));
  }

  @Test
  void sampledFunctionsHaveTimesAndSamplesButNoCountOfCalls() {
    RunView run = run(23 * MS, true);

    Row sweep = row(run, "functions", "function", SWEEP, "rank=r0", "by=source");
    assertThat(sweep.nanos("inclusive_s")).isCloseTo(LENGTH * 6 / 10, withinPercentage(5));
    assertThat(sweep.nanos("exclusive_s")).isCloseTo(LENGTH * 3 / 10, withinPercentage(8));
    assertThat(sweep.integer("samples")).isCloseTo(LENGTH * 6 / 10 / PERIOD, withinPercentage(5));
    assertThat(Replay.csv(run, "functions", "rank=r0")).contains(SWEEP + ",,");
    assertThat(sweep.text("note")).isEmpty();
    assertThat(
            row(run, "call_paths", "path", "main/" + SWEEP + "/sin", "by=path").integer("samples"))
        .isCloseTo(4 * LENGTH * 3 / 10 / PERIOD, withinPercentage(5));
    assertThat(Replay.rows(run, "critical_path").get(0).text("path")).isEqualTo("main/" + SWEEP);
    assertThat(row(run, "functions", "function", "pack", "rank=r0", "to=200ms").text("note"))
        .matches("Its time outside MPI rests on only \\d+ samples.*");
  }

  @Test
  void withoutSamplesTheTimeIsComputingAndNotTheCallers() {
    RunView run = run(20 * MS, false);

    assertThat(row(run, "functions", "function", Callers.COMPUTING, "rank=r2").nanos("exclusive_s"))
        .isCloseTo(LENGTH, withinPercentage(1));
    Row main = row(run, "functions", "function", "main", "rank=r2");
    assertThat(main.nanos("exclusive_s")).isZero();
    assertThat(main.text("note")).startsWith("No stack was sampled");
    Row cause = Replay.rows(run, "causes").get(0);
    assertThat(List.of(cause.text("function"), cause.text("source")))
        .containsExactly(Callers.COMPUTING, "/src/norm.c:7");
    assertThat(predicted(run, Callers.COMPUTING + "=2")).isCloseTo(LENGTH / 2, withinPercentage(1));
  }

  @Test
  void statesHaveThePathLineWaitAndBytesOfEachCall() {
    List<Row> reductions =
        Replay.rows(run(1000 * MS, true), "states", "rank=r0").stream()
            .filter(row -> row.text("function").equals("MPI_Allreduce"))
            .toList();

    assertThat(reductions)
        .hasSize(10)
        .allSatisfy(
            row -> {
              assertThat(row.text("path")).isEqualTo("main/norm/MPI_Allreduce");
              assertThat(row.text("source")).isEqualTo("/src/norm.c:7");
              assertThat(row.nanos("wait_s")).isEqualTo(200 * MS);
              assertThat(row.integer("bytes")).isEqualTo(8 + 8);
            });
  }

  @Test
  void aNameThatFitsNoFunctionIsRefused() {
    RunView run = run(2500 * MS, true);

    assertThatThrownBy(() -> predicted(run, "weep=2")).hasMessageContaining("no function named");
  }

  private static long predicted(RunView run, String speedup) {
    return row(run, "prediction", "scenario", "predicted", "speedup=" + speedup)
        .nanos("duration_s");
  }

  private static Row row(RunView run, String table, String column, String value, String... asked) {
    List<Row> rows =
        Replay.rows(run, table, asked).stream()
            .filter(row -> value.equals(row.text(column)))
            .toList();
    assertThat(rows).hasSize(1);
    return rows.get(0);
  }

  @Test
  void theRowsAndFramesOfSampledFunctionsLeadToTheirCalls() {
    LinkTargetsTest.expectTrueLinks(run(2500 * MS, true));
  }

  private RunView run(long step, boolean sampled) {
    return Script.playInBatches(replay, sink -> new Job(sink, sampled).run(step));
  }

  private static final class Job {
    private final TraceSink sink;
    private final Stack empty = Stack.empty();
    private final Map<String, Integer> sites = new HashMap<>();
    private final List<SampledThread> threads = new ArrayList<>();
    private final long[] ticks = new long[Script.RANKS];
    private final Random random = new Random(30);

    Job(TraceSink sink, boolean sampled) {
      this.sink = sink;
      for (int rank = 0; rank < Script.RANKS; rank++) {
        threads.add(new SampledThread(sink, rank, empty, () -> site(Callers.COMPUTING)));
        ticks[rank] = sampled ? 1 + random.nextLong(PERIOD) : Long.MAX_VALUE;
      }
    }

    void run(long step) {
      int init = sink.site("MPI_Init", null);
      int reduce = sink.site("MPI_Allreduce", "/src/norm.c:7");
      long part = step / 10;
      long start = 0;
      for (SampledThread thread : threads) {
        thread.enter(stack("main"), init, 0);
        thread.leave(0);
      }
      for (; start + step / 2 < LENGTH; start += step + 1000) {
        for (int rank = 0; rank < Script.RANKS; rank++) {
          long time = work(rank, "main/refine", start, rank == 2 ? 2 * part : 0);
          time = work(rank, "main/pack", time, 2 * part);
          for (int turn = 0; turn < 100; turn++) {
            time = work(rank, "main/" + SWEEP, time, 3 * part / 100);
            time = work(rank, "main/" + SWEEP + "/sin", time, 3 * part / 100);
          }
          long end = start + step + 1000;
          threads.get(rank).enter(stack("main/norm"), reduce, time);
          sink.collective(
              new Collective(rank, rank, 0, "MPI_Allreduce", NONE, time, end, 8, 8, true));
          threads.get(rank).leave(end);
          work(rank, null, time, end - time);
        }
      }
      for (SampledThread thread : threads) {
        thread.finish(start);
      }
    }

    private long work(int rank, String path, long start, long length) {
      // A real timer is not in step with the program.
      for (; ticks[rank] < start + length; ticks[rank] += PERIOD - MS / 2 + random.nextLong(MS)) {
        if (path != null) {
          String line = "/src/" + path.replaceAll(".*[/:]|\\(.*", "") + ".c:12";
          threads.get(rank).sample(stack(path), line, ticks[rank], PERIOD);
        }
      }
      return start + length;
    }

    private Stack stack(String path) {
      Stack stack = empty;
      for (String function : path.split("/")) {
        stack = stack.call(site(function));
      }
      return stack;
    }

    private int site(String function) {
      return sites.computeIfAbsent(
          function,
          name ->
              name.equals("sin")
                  ? sink.sampledSite(name, "/src/sweep.c:14", SWEEP, "sin of libm.so.6")
                  : sink.sampledSite(name, null, null, null));
    }
  }
}
