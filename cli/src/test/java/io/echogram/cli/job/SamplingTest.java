package io.echogram.cli.job;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.echogram.analysis.run.RunView;
import io.echogram.analysis.run.Summary;
import io.echogram.cli.Replay;
import io.echogram.server.table.Row;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Sampled jobs, against what they time themselves. */
@Tag("tools")
class SamplingTest {
  private static final Mpi MPI = Mpi.OPEN_MPI_4;

  @TempDir Path folder;
  private final Replay replay = new Replay();

  @BeforeEach
  void needsStacks() {
    assumeTrue(System.getProperty("os.arch").equals("amd64"), "needs x86-64");
  }

  @AfterEach
  void close() {
    replay.close();
  }

  private static Map<String, Double> timed(Jobs.Ended job) {
    return job.out()
        .lines()
        .map(line -> line.split(" "))
        .collect(Collectors.toMap(words -> words[0], words -> Double.valueOf(words[1])));
  }

  /** These functions take far less than the second for which 10% is promised. */
  private static void assertTimes(RunView run, Jobs.Ended job, String... functions) {
    for (String function : functions) {
      assertThat(
              Replay.rows(run, "functions").stream()
                  .filter(row -> row.text("function").equals(function))
                  .mapToDouble(row -> row.number("inclusive_s"))
                  .sum())
          .as(function)
          .isCloseTo(timed(job).get(function), withinPercentage(25));
    }
  }

  @Test
  void functionsOfAnOptimisedProgramHaveTheirTimesAndCallers() throws Exception {
    Jobs.Ended job =
        Jobs.record(folder, MPI.run(1, MPI.compile(folder, "sampled.c", "-O2", "-pthread")));
    Files.delete(folder.resolve("sampled"));
    RunView run = replay.load(job.trace());
    assertTimes(run, job, "sweep", "rest", "assist");
    assertThat(Replay.lines(run, "call_paths", "path", "calls"))
        .contains(
            "main/after_sweep/halo/MPI_Barrier,2000", "main/after_pack/halo/MPI_Barrier,2000");
    assertThat(Replay.lines(run, "call_paths", "path", "source"))
        .contains(
            "main/sweep/relax," + Jobs.line("sampled.c", "// relax"),
            "assist/relax," + Jobs.line("sampled.c", "// relax"),
            "main/rest," + Jobs.line("sampled.c", "// rest"));
    assertThat(Replay.rows(run, "balance").get(0).number("cpu_s"))
        .isCloseTo(timed(job).get("cpu"), withinPercentage(25));
    Row rank = Replay.rows(run, "ranks").get(0);
    assertThat(rank.integer("threads")).isEqualTo(2);
    assertThat(rank.integer("peak_memory_bytes")).isBetween(1L << 20, 1L << 30);
  }

  /** Builds layers.c, with its library stripped. */
  private String layers(String flag) throws Exception {
    Path library = folder.resolve("libnorm.so");
    Files.move(
        Path.of(MPI.compile(folder, "layers.c", "-O2", "-DLIBRARY", "-shared", "-fPIC", "-s")),
        library);
    return MPI.compile(folder, "layers.c", flag, "-Wl,--no-as-needed", library.toString());
  }

  @Test
  void aLibrarysCallsAndCrashesHaveTheUsersLine() throws Exception {
    String program = layers("-O2");
    String line = Jobs.line("layers.c", "// norm");
    assertThat(
            Replay.lines(
                replay.load(Jobs.record(folder, MPI.run(1, program)).trace()),
                "call_paths",
                "path",
                "source"))
        .contains("main/solve/norm/MPI_Allreduce," + line)
        .anyMatch(row -> row.matches("main/solve/norm/libnorm.so\\+0x\\p{XDigit}+," + line));
    assertThat(
            Replay.csv(
                replay.load(Jobs.check(folder, MPI.run(1, program, "crash")).trace()), "findings"))
        .contains("SIGSEGV", line, "norm of libnorm.so");
  }

  @Test
  void aBriefInstrumentedFunctionStopsBeingTimedUnlessSamplingIsOff() throws Exception {
    List<String> job = MPI.run(1, layers("-finstrument-functions"));
    Path sampled = Jobs.record(folder, job).trace();
    assertThat(Replay.lines(replay.load(sampled), "functions", "function", "calls"))
        .contains("main,1", "solve,2", "tiny,", "norm,");
    Path timed = Jobs.record(folder, job, 0, Map.of("ECHOGRAM_SAMPLE_RATE", "0")).trace();
    assertThat(Replay.lines(replay.load(timed), "functions", "function", "calls"))
        .contains("main,1", "solve,2", "tiny,60000")
        .noneMatch(row -> row.startsWith("norm"));
    assertThat(Files.size(sampled.resolve("rank-0.0.events")))
        .isLessThan(Files.size(timed.resolve("rank-0.0.events")) / 2);
  }

  @Test
  void pythonsOwnFunctionsAreSampled() throws Exception {
    assumeTrue(
        Files.isDirectory(Path.of("/usr/lib/python3/dist-packages/mpi4py")),
        "needs python3-mpi4py");
    Jobs.Ended job =
        Jobs.record(folder, MPI.run(1, "/usr/bin/python3", Jobs.source("sampled.py").toString()));
    RunView run = replay.load(job.trace());
    assertTimes(run, job, "Grid.sweep", "rest");
    assertThat(Replay.lines(run, "call_paths", "path", "source"))
        .contains(
            "<module>/main/halo/MPI_Barrier," + Jobs.line("sampled.py", "# halo"),
            "<module>/main/rest," + Jobs.line("sampled.py", "# rest"));
  }

  @Test
  void aProgramThatGetsInTheSamplersWayIsNotDisturbed() throws Exception {
    String program =
        MPI.compile(folder, "hostile.cpp", "-O2", "-pthread", "-DOMPI_SKIP_MPICXX", "-Wl,-z,now");
    Jobs.Ended job = Jobs.record(folder, MPI.run(1, program));
    assertThat(job.out().lines()).containsExactly("done");
    RunView run = replay.load(job.trace());
    assertThat(Summary.of(run).status()).isEqualTo(Summary.COMPLETE);
    assertThat(Replay.lines(run, "call_paths", "path"))
        .contains(
            "main/sleeps",
            "main/loads_and_throws",
            "main/profiles_itself",
            "main/runs_generated_code/for_a_while<void (*)()>/(generated code)",
            "main/catches_and_resets_all",
            "waits_for_signals");
  }
}
