package io.echogram.cli.job;

import static org.assertj.core.api.Assertions.assertThat;

import io.echogram.analysis.run.RunView;
import io.echogram.cli.Replay;
import io.echogram.testsupport.Fixtures;
import io.echogram.testsupport.Needs;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A job does under the collector what it does without it, however it is put together. */
@Needs({"mpicc.openmpi", "mpirun.openmpi"})
class TransparencyTest {
  private static final Mpi MPI = Mpi.OPEN_MPI_4;

  @TempDir Path folder;
  private final Replay replay = new Replay();

  @AfterEach
  void close() {
    replay.close();
  }

  @ParameterizedTest
  @CsvSource({
    "OPEN_MPI_4, linked, -O0",
    "OPEN_MPI_4, linked, -O2",
    "OPEN_MPI_4, linked, -DBY_DLSYM",
    "OPEN_MPI_4, built in, -O0",
    "OPEN_MPI_4, preloaded before, -O0",
    "OPEN_MPI_4, preloaded after, -O2",
    "OPEN_MPI_4, preloaded instead, -DBY_DLSYM",
    "OPEN_MPI_4, -x, -O0",
    "OPEN_MPI_5, -x, -O2",
    "MPICH_4, -genv, -O0",
    "MPICH_5, linked, -O2"
  })
  void anotherToolStillRunsAndCallsKeepTheirLines(Mpi mpi, String how, String flag)
      throws Exception {
    String tool = mpi.compile(folder, "tool.c", "-shared", "-fPIC", flag);
    String program =
        switch (how) {
          case "linked" -> mpi.compile(folder, "mishaps.c", "-Wl,--no-as-needed", tool);
          case "built in" -> mpi.compile(folder, "mishaps.c", Jobs.source("tool.c").toString());
          default -> mpi.compile(folder, "mishaps.c");
        };
    String preload = "LD_PRELOAD=" + tool;
    List<String> command =
        switch (how) {
          case "preloaded before" ->
              inScript(preload + ":$LD_PRELOAD", mpi.run(2, program, "none"));
          case "preloaded after" ->
              inScript("LD_PRELOAD=$LD_PRELOAD:" + tool, mpi.run(2, program, "none"));
          case "preloaded instead" -> inScript(preload, mpi.run(2, program, "none"));
          case "-x" -> mpi.run(2, "-x", preload, program, "none");
          case "-genv" -> mpi.run(2, "-genv", "LD_PRELOAD", tool, program, "none");
          default -> mpi.run(2, program, "none");
        };
    Jobs.Ended job = Jobs.record(folder, command);
    assertThat(job.out().lines()).containsExactly("the tool saw 10 sends", "the tool saw 10 sends");
    assertThat(
            Replay.lines(
                replay.load(job.trace()), "call_paths?rank=rank-0", "path", "source", "calls"))
        .contains(
            "main/ring/MPI_Sendrecv_replace,"
                + Jobs.line("mishaps.c", "MPI_Sendrecv_replace")
                + ",10",
            "main/MPI_Init," + Jobs.line("mishaps.c", "MPI_Init") + ",1");
  }

  private static List<String> inScript(String assignment, List<String> job) {
    List<String> command = new ArrayList<>(List.of("sh", "-c", assignment + " \"$@\"", "sh"));
    command.addAll(job);
    return command;
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aProgramWithoutMpiOrWithStubsIsLeftAlone(boolean stubs) throws Exception {
    String source = Jobs.source("serial.c").toString();
    String library = folder.resolve("stubs.so").toString();
    String program = folder.resolve("serial").toString();
    Fixtures.run(folder, "gcc", "-DSTUBS", "-shared", "-fPIC", source, "-o", library);
    Fixtures.run(
        folder, "gcc", source, "-o", program, "-Wl,--no-as-needed", stubs ? library : "-ldl");
    Jobs.Ended job = Jobs.check(folder, List.of(program));
    assertThat(job.out())
        .isEqualTo(Fixtures.run(folder, program))
        .startsWith(stubs ? "linked 1, found 1, size 7" : "linked 0, found 0");
    assertThat(job.status()).isZero();
    assertThat(job.trace()).isEmptyDirectory();
  }

  @Test
  void aProgramWithAddressSanitizerRunsInAScript() throws Exception {
    String program = MPI.compile(folder, "mishaps.c", "-fsanitize=address");
    String script = "ASAN_OPTIONS=detect_leaks=0 " + String.join(" ", MPI.run(2, program, "none"));
    assertThat(Jobs.links(replay.load(Jobs.record(folder, List.of("sh", "-c", script)).trace())))
        .hasSize(2);
  }

  @ParameterizedTest
  @EnumSource(names = {"OPEN_MPI_4", "MPICH_5"})
  void anErrorHandlerMayThrow(Mpi mpi) throws Exception {
    String program = mpi.compile(folder, "throws.cpp", "-DOMPI_SKIP_MPICXX", "-DMPICH_SKIP_MPICXX");
    Jobs.Ended job = Jobs.record(folder, mpi.run(2, program));
    RunView run = replay.load(job.trace());
    assertThat(job.out().lines()).hasSize(4).containsOnly("caught");
    assertThat(Jobs.links(run)).containsExactly("rank-0,rank-1,1,4");
    assertThat(Replay.anomalyKinds(run)).containsExactly("failed_call");
    assertThat(Replay.lines(run, "call_paths?rank=rank-1", "path", "calls"))
        .contains("main/fail()/MPI_Send,2", "main/MPI_Barrier,1", "main/exchange(int)/MPI_Recv,1");
  }

  @ParameterizedTest
  @CsvSource({"OPEN_MPI_4, 0", "MPICH_4, 2"})
  void aRankWithoutTheCollectorHangsNoOther(Mpi mpi, int without) throws Exception {
    String program = mpi.compile(folder, "mishaps.c");
    String script = "[ ${PMI_RANK:-$PMIX_RANK} != $0 ] || unset LD_PRELOAD; exec \"$@\"";
    Jobs.Ended job =
        Jobs.record(folder, mpi.run(3, "sh", "-c", script, "" + without, program, "none"));
    RunView run = replay.load(job.trace());
    assertThat(job.conclusion()).contains("2 of 3 ranks");
    assertThat(Replay.anomalyKinds(run))
        .contains("missing_file")
        .doesNotContain("unsynchronised_clocks");
    assertThat(Jobs.links(run))
        .contains(without == 0 ? "rank-1,rank-2,10,40" : "rank-0,rank-1,10,40");
    assertThat(ChecksTest.aboutCorrectness(run)).isEmpty();
  }

  @Test
  void norDoesOneThatWillNotCompareClocks() throws Exception {
    String script = "[ $PMIX_RANK != 1 ] || export ECHOGRAM_CLOCKS=off; exec \"$0\" none";
    Jobs.Ended job =
        Jobs.record(folder, MPI.run(3, "sh", "-c", script, MPI.compile(folder, "mishaps.c")));
    RunView run = replay.load(job.trace());
    assertThat(Jobs.links(run)).hasSize(3);
    assertThat(Replay.anomalyKinds(run)).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({
    "MPICH_4, false",
    "MPICH_5, false",
    "MPICH_5, true",
    "OPEN_MPI_5, false",
    "OPEN_MPI_5, true"
  })
  void sessionsAreRecorded(Mpi mpi, boolean withWorld) throws Exception {
    String program = mpi.compile(folder, "sessions.c");
    Jobs.Ended job =
        Jobs.check(folder, withWorld ? mpi.run(2, program, "world") : mpi.run(2, program));
    assertThat(job.status()).as(job.err()).isZero();
    RunView run = replay.load(job.trace());
    assertThat(Jobs.links(run)).containsExactly("rank-0,rank-1,1,4");
    assertThat(Replay.anomalyKinds(run)).isEmpty();
    assertThat(ChecksTest.aboutCorrectness(run)).isEmpty();
  }

  @Test
  void soAreCallsThroughDlsym() throws Exception {
    List<String> command =
        Mpi.MPICH_4.run(
            2, Fixtures.requireTool("python3").toString(), Jobs.source("by_handle.py").toString());
    assertThat(Jobs.links(replay.load(Jobs.record(folder, command).trace())))
        .containsExactly("rank-0,rank-1,5,20");
  }

  @ParameterizedTest
  @ValueSource(strings = {"-genvnone", "-genvlist PATH", "-genv LD_PRELOAD libm.so.6"})
  void hydraPassesTheCollectorOnWhateverItIsTold(String options) throws Exception {
    Mpi mpi = Mpi.MPICH_4;
    String script =
        mpi.tool("mpirun")
            + " -launcher rsh -launcher-exec $PWD/agent -localhost 192.0.2.1 -hosts 192.0.2.2 -np 2 -genv UCX_TLS self,sm "
            + String.join(" ", options, mpi.compile(folder, "mishaps.c"), "none");
    Jobs.Ended job =
        Jobs.record(
            folder, Jobs.withTwoNodes("env", "MPICC=" + mpi.tool("mpicc"), "sh", "-c", script));
    assertThat(Jobs.links(replay.load(job.trace()))).hasSize(2);
  }

  @ParameterizedTest
  @CsvSource({
    "OPEN_MPI_4, mpirun -x OWN",
    "OPEN_MPI_4, mpirun --mca mca_base_env_list OWN",
    "OPEN_MPI_4, OMPI_MCA_mca_base_env_list=OWN mpirun",
    "OPEN_MPI_4, OMPI_MCA_mca_base_param_files=$PWD/site.conf mpirun",
    "OPEN_MPI_5, OMPI_MCA_mca_base_env_list=OWN mpirun"
  })
  void aScriptsLaunchReachesOtherNodesWithItsOwnVariables(Mpi mpi, String launcher)
      throws Exception {
    String program = mpi.compile(folder, "mishaps.c");
    String tool = mpi.compile(folder, "tool.c", "-shared", "-fPIC");
    Files.writeString(folder.resolve("site.conf"), "mca_base_env_list = OWN\n");
    String script =
        launcher.replace("mpirun", mpi.tool("mpirun"))
            + (launcher.contains("-x") ? " -x LD_PRELOAD=" + tool : "")
            + " "
            + Jobs.ON_TWO_NODES
            + " sh -c 'echo $OWN; exec \"$0\" none' "
            + program;
    Jobs.Ended job =
        Jobs.record(
            folder,
            Jobs.withTwoNodes("env", "MPICC=" + mpi.tool("mpicc"), "sh", "-c", script),
            0,
            Map.of("OWN", "passed on"));
    assertThat(job.out().lines().filter("passed on"::equals)).as(job.err()).hasSize(4);
    assertThat(job.out().lines().filter(line -> line.contains("tool saw")))
        .hasSize(launcher.contains("-x") ? 4 : 0);
    RunView run = replay.load(job.trace());
    assertThat(Replay.anomalyKinds(run)).isEmpty();
    assertThat(Jobs.links(run)).hasSize(4).allMatch(link -> link.endsWith(",10,40"));
  }
}
