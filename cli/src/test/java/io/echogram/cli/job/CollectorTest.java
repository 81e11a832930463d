package io.echogram.cli.job;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.echogram.analysis.check.Findings;
import io.echogram.analysis.run.RunView;
import io.echogram.analysis.run.Summary;
import io.echogram.cli.Replay;
import io.echogram.server.table.Row;
import io.echogram.testsupport.Fixtures;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Real jobs under the collector, against what they count and time themselves. */
@Tag("tools")
class CollectorTest {
  @TempDir Path folder;
  private final Replay replay = new Replay();

  @AfterEach
  void close() {
    replay.close();
  }

  private RunView assertCounted(Jobs.Ended job) {
    RunView run = replay.load(job.trace());
    Summary summary = Summary.of(run);
    assertThat(summary.status()).as("%s", summary).isEqualTo(Summary.COMPLETE);
    assertThat(Jobs.links(run))
        .isNotEmpty()
        .containsExactlyInAnyOrderElementsOf(job.out().lines().toList());
    assertThat(summary.unmatchedSends() + summary.unmatchedReceives()).isZero();
    assertThat(Findings.of(run))
        .noneMatch(
            finding ->
                finding.isError()
                    || finding.kind().label().matches("clock_skew|recording_gap|unknown_members"));
    return run;
  }

  @ParameterizedTest
  @EnumSource
  void everyWayToSendIsCounted(Mpi mpi) throws Exception {
    RunView run =
        assertCounted(Jobs.record(folder, mpi.run(4, mpi.compile(folder, "everything.c"))));
    assertThat(
            Replay.lines(
                run, "collectives?rank=rank-2", "operation", "sent_bytes", "received_bytes"))
        .contains(
            "MPI_Reduce,20,0",
            "MPI_Allreduce,24,24",
            "MPI_Gatherv,12,40",
            "MPI_Scatter,0,28",
            "MPI_Alltoall,128,128",
            "MPI_Scan,36,36",
            "MPI_Iallgather,8,32",
            "MPI_Neighbor_alltoall,24,24",
            "MPI_Bcast,4,0");
    assertThat(Replay.lines(run, "transfers?sender=rank-1", "target", "kind", "bytes"))
        .containsExactlyInAnyOrder("rank-2,put,20", "rank-0,get,24");
    assertThat(Replay.lines(run, "call_paths?rank=rank-3", "path", "source", "calls"))
        .contains(
            "main/files/MPI_File_write_at_all,"
                + Jobs.line("everything.c", "MPI_File_write_at_all")
                + ",1");
  }

  @ParameterizedTest
  @CsvSource({
    "OPEN_MPI_4,77",
    "OPEN_MPI_4,90",
    "OPEN_MPI_4,2008",
    "MPICH_4,77",
    "MPICH_4,90",
    "MPICH_4,2008",
    "OPEN_MPI_5,77",
    "MPICH_5,77"
  })
  void fortransCallsCountOnceAndHaveTheirLines(Mpi mpi, int binding) throws Exception {
    Fixtures.requireTool("gfortran");
    String program =
        mpi.compile(
            folder,
            "ring.F90",
            "-DBINDING=" + binding,
            "-fallow-argument-mismatch",
            Jobs.INCLUDE.resolve("echogram.f90").toString());
    RunView run = assertCounted(Jobs.check(folder, mpi.run(3, program)));
    assertThat(Replay.lines(run, "functions?rank=rank-1", "function", "calls"))
        .filteredOn(row -> !row.matches(".*,0?"))
        .containsExactlyInAnyOrder(
            "exchange,1",
            "MPI_Init,1",
            "MPI_Comm_rank,1",
            "MPI_Comm_size,1",
            "MPI_Comm_dup,1",
            "MPI_Irecv,5",
            "MPI_Isend,5",
            "MPI_Waitall,5",
            "MPI_Alltoallv,1",
            "MPI_Comm_free,1",
            "MPI_Finalize,1");
    assertThat(Replay.lines(run, "functions?by=source", "function", "source"))
        .contains("MPI_Isend," + Jobs.line("ring.F90", "MPI_Isend"));
  }

  @Test
  void mpi4pysMatchedProbesAreReceives() throws Exception {
    assumeTrue(
        Files.isDirectory(Path.of("/usr/lib/python3/dist-packages/mpi4py")),
        "needs python3-mpi4py");
    assertCounted(
        Jobs.check(
            folder, Mpi.OPEN_MPI_4.run(3, "/usr/bin/python3", Jobs.source("ring.py").toString())));
  }

  @ParameterizedTest
  @EnumSource
  void threadsAndInstrumentedFunctionsHaveTheirOwnCallPaths(Mpi mpi) throws Exception {
    String program =
        mpi.compile(
            folder,
            "threads.cpp",
            "-pthread",
            "-finstrument-functions",
            "-finstrument-functions-exclude-file-list=/include/",
            "-DOMPI_SKIP_MPICXX",
            "-DMPICH_SKIP_MPICXX");
    RunView run = assertCounted(Jobs.record(folder, mpi.run(2, program)));
    assertThat(Replay.lines(run, "call_paths?rank=rank-0", "path", "calls"))
        .contains(
            "main,1",
            "main/MPI_Init_thread,1",
            "grid::work(void*)/steps,3",
            "grid::work(void*)/steps/grid::exchange(int)/MPI_Sendrecv,150");
    assertThat(Fixtures.run(folder, mpi.run(2, program).toArray(String[]::new)))
        .as("without the collector")
        .hasLineCount(2);
  }

  @Test
  void withoutDebugInformationACallHasItsFunctionAlone() throws Exception {
    Jobs.Ended job =
        Jobs.record(
            folder,
            Mpi.OPEN_MPI_4.run(2, Mpi.OPEN_MPI_4.compile(folder, "mishaps.c", "-g0"), "none"));
    Files.delete(folder.resolve("mishaps"));
    assertThat(Replay.lines(replay.load(job.trace()), "call_paths?rank=rank-0", "path", "source"))
        .contains("main/ring/MPI_Sendrecv_replace,");
  }

  @ParameterizedTest
  @ValueSource(strings = {"late", "polling"})
  void aWaitIsWhatTheProgramTimed(String how) throws Exception {
    Jobs.Ended job =
        Jobs.record(
            folder, Mpi.OPEN_MPI_4.run(2, Mpi.OPEN_MPI_4.compile(folder, "mishaps.c"), how));
    long timed = Long.parseLong(job.out().strip().split(" ")[0]);
    long tests = Long.parseLong(job.out().strip().split(" ")[1]);
    RunView run = replay.load(job.trace());
    List<Row> calls =
        Replay.rows(run, "call_paths", "rank=rank-1").stream()
            .filter(row -> row.text("path").matches("main/late/MPI_(Recv|Test)"))
            .toList();
    assertThat(calls)
        .singleElement()
        .satisfies(
            call -> {
              assertThat(call.integer("calls")).isEqualTo(Math.max(1, tests));
              assertThat(call.nanos("wait_s")).isBetween(call.nanos("inclusive_s") / 2, timed);
            });
    assertThat(Files.size(job.trace().resolve("rank-1.0.events")))
        .as("after %d tests", tests)
        .isLessThan(10_000);
    assertThat(
            Findings.of(run).stream().anyMatch(finding -> finding.kind().label().equals("polling")))
        .isEqualTo(tests > 0);
  }

  @Test
  void theLibraryIsCleanUnderAddressSanitizer() throws Exception {
    Mpi mpi = Mpi.OPEN_MPI_4;
    Fixtures.run(
        folder,
        "sh",
        Jobs.INCLUDE.resolveSibling("src/job/build.sh").toString(),
        "checked.so",
        mpi.tool("mpicc"),
        "-Wall",
        "-Wextra",
        "-Werror",
        "-g",
        "-fsanitize=address,undefined",
        "-fno-sanitize-recover=all");
    String preload =
        "LD_PRELOAD="
            + Fixtures.run(folder, "gcc", "-print-file-name=libasan.so").strip()
            + ":"
            + folder.resolve("checked.so");
    for (String program :
        List.of(
            mpi.compile(folder, "everything.c"),
            mpi.compile(folder, "threads.cpp", "-finstrument-functions"))) {
      Path trace = Path.of(program + "-trace");
      String out =
          Fixtures.run(
              folder,
              mpi.run(
                      4,
                      "env",
                      preload,
                      "ASAN_OPTIONS=detect_leaks=0",
                      "ECHOGRAM_CHECK=1",
                      "ECHOGRAM_OUT=" + trace,
                      program)
                  .toArray(String[]::new));
      assertCounted(new Jobs.Ended(trace, 0, out, "", ""));
    }
  }

  @Test
  void callsThatRepeatTakeLittleRoomAndLoseNothing() throws Exception {
    Mpi mpi = Mpi.OPEN_MPI_4;
    Jobs.Ended job = Jobs.record(folder, mpi.run(2, mpi.compile(folder, "repeats.c")));
    RunView run = replay.load(job.trace());
    assertThat(Replay.lines(run, "links?by=tag", "tag", "messages", "bytes"))
        .containsExactlyElementsOf(
            IntStream.range(0, 200)
                .mapToObj(
                    tag -> {
                      int count = tag < 3 ? 5002 : 2;
                      return tag + "," + count + "," + count * tag;
                    })
                .toList());
    List<String> sent = Replay.lines(run, "messages", "sent_s");
    // The program's own span holds that of its sends, with their four pauses.
    assertThat(Double.parseDouble(sent.get(sent.size() - 1)) - Double.parseDouble(sent.get(0)))
        .isBetween(0.2, Double.parseDouble(job.out()));
    assertThat(Files.size(job.trace().resolve("rank-0.0.events"))).isLessThan(20 * 15_400);
  }

  @Test
  void aSmallSendThatOpenMpiHoldsWaitsForItsReceiver() throws Exception {
    Mpi mpi = Mpi.OPEN_MPI_4;
    Jobs.Ended job = Jobs.record(folder, mpi.run(2, mpi.compile(folder, "held.c")));
    long timed = Long.parseLong(job.out().strip());
    assertThat(Replay.rows(replay.load(job.trace()), "waits", "rank=rank-0"))
        .filteredOn(row -> row.text("kind").equals("late_receiver"))
        .singleElement()
        .satisfies(wait -> assertThat(wait.nanos("wait_s")).isBetween(timed / 2, timed));

    // The same in a job of two nodes, first with both ranks on one of them, and then apart.
    for (String rank : List.of("rank-0.0.events", "rank-1.0.events")) {
      overwrite(job.trace().resolve(rank), 68, 2);
    }
    assertThat(Replay.lines(replay.load(job.trace()), "waits?rank=rank-0", "kind"))
        .contains("late_receiver");
    overwrite(job.trace().resolve("rank-1.0.events"), 128, '~');
    assertThat(Replay.lines(replay.load(job.trace()), "waits?rank=rank-0", "kind"))
        .doesNotContain("late_receiver");
  }

  private static void overwrite(Path file, int offset, int value) throws IOException {
    byte[] bytes = Files.readAllBytes(file);
    bytes[offset] = (byte) value;
    Files.write(file, bytes);
  }
}
