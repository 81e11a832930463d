package io.echogram.cli.diagnosis;

import static io.echogram.schemas.rows.TimeCategory.IDLE;
import static io.echogram.schemas.rows.TimeCategory.IO;
import static io.echogram.schemas.rows.TimeCategory.MPI;
import static io.echogram.schemas.rows.TimeCategory.STARTUP;
import static io.echogram.schemas.rows.TimeCategory.USEFUL;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.echogram.analysis.check.Finding;
import io.echogram.analysis.check.FindingKind;
import io.echogram.analysis.check.Findings;
import io.echogram.analysis.run.Query;
import io.echogram.analysis.run.RunView;
import io.echogram.analysis.time.ThreadTime;
import io.echogram.cli.Replay;
import io.echogram.ingest.trace.TraceSink;
import io.echogram.schemas.rows.TimeCategory;
import io.echogram.server.table.Row;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Each moment of each thread has one category, and the efficiencies follow from those. */
class CategoriesTest {
  private static final int LIFE = 3000;
  private static final long MS = 1_000_000;

  private static final List<Map.Entry<String, TimeCategory>> FUNCTIONS =
      List.of(
          Map.entry("solve", USEFUL),
          Map.entry("write", USEFUL),
          Map.entry("pwrite", IO),
          Map.entry("MPI_File_read_at", IO),
          Map.entry("MPI_Win_lock", MPI),
          Map.entry("!$omp barrier @a.c:3", IDLE),
          Map.entry("pthread_cond_wait", IDLE));

  private final Replay replay = new Replay();

  @AfterEach
  void close() {
    replay.close();
  }

  /** Makes random nested calls on a lane, and notes each nanosecond's category as it goes. */
  private record Painter(
      TraceSink sink, int lane, Map<String, Integer> sites, TimeCategory[] truth, Random random) {
    void call(String function, TimeCategory category, int from, int to, Runnable inside) {
      sink.enter(
          lane,
          sites.computeIfAbsent(
              function,
              name ->
                  name.equals("pwrite")
                      ? sink.ioSite(name, null, null, null)
                      : sink.site(name, null)),
          from);
      Arrays.fill(truth, from, to, category);
      inside.run();
      sink.leave(lane, to);
    }

    /**
     * @param fixed the category of an MPI call around these, which takes all their time
     */
    void fill(int from, int to, int depth, TimeCategory outer, boolean fixed) {
      for (int start = from + random.nextInt(40); depth > 0 && start < to; ) {
        int begin = start;
        int end = Math.min(to, start + random.nextInt(1 + (to - from) / 3));
        Map.Entry<String, TimeCategory> next = FUNCTIONS.get(random.nextInt(FUNCTIONS.size()));
        boolean mpi = next.getKey().startsWith("MPI_");
        TimeCategory own = fixed || (outer == IO && !mpi) ? outer : next.getValue();
        call(next.getKey(), own, begin, end, () -> fill(begin, end, depth - 1, own, fixed || mpi));
        start = end + random.nextInt(40);
      }
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3, 4, 5, 6, 7, 8})
  void theCategoriesAddUpToEachThreadsLifeInAnyRange(int seed) {
    Random random = new Random(seed);
    List<TimeCategory[]> lanes = new ArrayList<>();
    RunView run =
        Script.playInBatches(
            replay,
            sink -> {
              Map<String, Integer> sites = new HashMap<>();
              for (int lane = 0; lane < 3 * Script.RANKS; lane++) {
                boolean main = lane < Script.RANKS;
                TimeCategory[] truth = new TimeCategory[LIFE];
                Arrays.fill(truth, main ? USEFUL : IDLE);
                lanes.add(truth);
                int id = main ? lane : sink.worker(lane % Script.RANKS, "thread " + lane);
                Painter painter = new Painter(sink, id, sites, truth, random);
                painter.call(
                    main ? "MPI_Init" : "!$omp parallel", main ? STARTUP : USEFUL, 0, 50, () -> {});
                painter.fill(50, LIFE, 3, truth[50], false);
              }
              sink.span(LIFE);
            });
    for (int turn = 0; turn < 10; turn++) {
      int from = turn == 0 ? 0 : random.nextInt(LIFE);
      int to = turn == 0 ? LIFE : from + 1 + random.nextInt(LIFE - from);
      List<ThreadTime> threads =
          ThreadTime.of(run, turn == 0 ? Query.ALL : Query.between(from, to));
      assertThat(threads).hasSameSizeAs(lanes);
      for (ThreadTime thread : threads) {
        assertThat(
                List.of(
                    thread.useful(), thread.mpi(), thread.io(), thread.idle(), thread.startup()))
            .as("lane %d from %d to %d", thread.lane(), from, to)
            .isEqualTo(
                Stream.of(USEFUL, MPI, IO, IDLE, STARTUP)
                    .map(
                        each ->
                            Arrays.stream(lanes.get(thread.lane()), from, to)
                                .filter(each::equals)
                                .count())
                    .toList());
      }
    }
    assertThat(Replay.rows(run, "balance", "by=window", "window=100ns"))
        .hasSize(Script.RANKS * LIFE / 100)
        .allSatisfy(
            row -> {
              List<Long> parts =
                  Stream.of("compute_s", "in_mpi_s", "io_s", "startup_s").map(row::nanos).toList();
              assertThat(parts).allMatch(part -> part >= 0);
              assertThat(parts.stream().mapToLong(part -> part).sum()).isEqualTo(100);
            });
  }

  @Test
  void startUpAndFilesAreNotChargedToCommunication() {
    RunView run =
        Script.play(
            replay,
            script -> {
              for (int rank = 0; rank < Script.RANKS; rank++) {
                script.call(rank, "MPI_Init", 0, 200 * MS);
                script.call(rank, "MPI_File_write_at", 300 * MS, 900 * MS);
                script.call(rank, "MPI_Finalize", 950 * MS, 1000 * MS);
              }
            });
    Row balance = Replay.rows(run, "balance").get(0);
    assertThat(Stream.of("compute_s", "io_s", "startup_s", "in_mpi_s").map(balance::nanos))
        .containsExactly(150 * MS, 600 * MS, 250 * MS, 0L);
    Row efficiency = Replay.rows(run, "efficiency", "by=run").get(0);
    assertThat(Stream.of("serialisation", "transfer", "parallel", "hybrid"))
        .allSatisfy(
            name -> assertThat(efficiency.number(name + "_efficiency")).isCloseTo(1, within(1e-9)));
    assertThat(Findings.of(run)).extracting(Finding::kind).containsExactly(FindingKind.IO_BOUND);
  }

  /**
   * Four threads hold a lock for 100 ms each, one after the other, and then meet in a barrier. With
   * a free lock they would end 300 ms sooner. If the first has 900 ms of work after that, the
   * others wait for the work.
   */
  @ParameterizedTest
  @CsvSource({
    "0, 4.8 s in !$omp critical. Keeping them at work there could save 300 ms, Hold the lock",
    "900, 8.4 s at the end of the parallel region., Share the work"
  })
  void waitsInABarrierGoToTheLockThatMadeTheLastThreadLate(long extra, String cause, String step) {
    long end = Math.max(400, 100 + extra) * MS;
    RunView run =
        Script.playInBatches(
            replay,
            sink -> {
              int init = sink.site("MPI_Init", null);
              int critical = sink.site("!$omp critical", null);
              int solve = sink.site("solve", null);
              int barrier = sink.site(TimeCategory.REGION_END, null);
              for (int rank = 0; rank < Script.RANKS; rank++) {
                call(sink, rank, init, 0, 0);
                for (int thread = 0; thread < 4; thread++) {
                  int lane = thread == 0 ? rank : sink.worker(rank, "thread " + thread);
                  long locked = 100 * MS * thread;
                  long done = locked + (thread == 0 ? 100 + extra : 100) * MS;
                  call(sink, lane, critical, 0, locked);
                  call(sink, lane, solve, locked, done);
                  call(sink, lane, barrier, done, end);
                }
              }
            });
    assertThat(Findings.of(run))
        .filteredOn(finding -> finding.kind() == FindingKind.THREAD_IMBALANCE)
        .singleElement()
        .satisfies(
            finding -> {
              assertThat(finding.message()).contains(cause);
              assertThat(finding.nextStep()).startsWith(step);
            });
  }

  private static void call(TraceSink sink, int lane, int site, long start, long end) {
    sink.enter(lane, site, start);
    sink.leave(lane, end);
  }

  /** Rank 1's second thread is in solve for 990 ms, of which its first waits 900 ms. */
  @Test
  void causesAndTheCriticalPathCrossAScorePBarrier() throws Exception {
    RunView run =
        replay.load(Path.of(getClass().getResource("openmp_barrier/traces.otf2").toURI()));
    assertThat(Replay.lines(run, "causes", "rank", "function").get(0))
        .isEqualTo("MPI Rank 1,solve");
    Row longest = Replay.rows(run, "critical_path").get(0);
    assertThat(longest.text("function")).isEqualTo("solve");
    assertThat(longest.nanos("time_s")).isEqualTo(900 * MS);
    assertThat(Replay.csv(run, "fixes")).doesNotContain("barrier");
    assertThat(Replay.rows(run, "prediction", "speedup=solve=2"))
        .last()
        .satisfies(row -> assertThat(row.nanos("duration_s")).isCloseTo(509 * MS, within(50 * MS)));
    assertThat(Findings.of(run)).extracting(Finding::kind).contains(FindingKind.THREAD_IMBALANCE);
  }
}
