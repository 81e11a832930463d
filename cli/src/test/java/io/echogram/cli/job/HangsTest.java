package io.echogram.cli.job;

import static org.assertj.core.api.Assertions.assertThat;

import io.echogram.analysis.check.Finding;
import io.echogram.analysis.check.FindingKind;
import io.echogram.analysis.check.Incidents;
import io.echogram.analysis.run.RunView;
import io.echogram.cli.Echogram;
import io.echogram.cli.Replay;
import io.echogram.cli.load.Trace;
import io.echogram.cli.load.TraceOptions;
import io.echogram.ingest.archive.Part;
import io.echogram.ingest.collector.Launch;
import io.echogram.ingest.collector.Share;
import io.echogram.ingest.job.CollectorSettings;
import io.echogram.ingest.job.JobCommand;
import io.echogram.ingest.preload.ProcessTree;
import io.echogram.testsupport.Needs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Real jobs that hang, without the checks. Each rank has a follower of its own, as on two nodes.
 * The jobs run at the same time, since each must stand still for ten seconds.
 */
@Needs("mpirun.openmpi")
class HangsTest {
  private static final Replay REPLAY = new Replay();
  private static final Map<String, Process> JOBS = new HashMap<>();
  @TempDir private static Path folder;

  @BeforeAll
  static void start() throws IOException, InterruptedException {
    String program = Mpi.OPEN_MPI_4.compile(folder, "troubles.c");
    for (String trouble : List.of("outside", "frozen", "deadlock")) {
      Path own = Files.createDirectory(folder.resolve(trouble));
      List<String> words = new ArrayList<>(List.of("nice"));
      words.addAll(Mpi.OPEN_MPI_4.run(2, program, trouble));
      JobCommand job =
          JobCommand.prepare(
              words,
              own.resolve("trace"),
              CollectorSettings.DEFAULT,
              false,
              Jobs.CACHE.resolve("echogram"));
      job.create();
      ProcessBuilder builder = new ProcessBuilder(job.command()).directory(own.toFile());
      builder.environment().putAll(job.environment());
      JOBS.put(
          trouble,
          builder.redirectErrorStream(true).redirectOutput(own.resolve("out").toFile()).start());
      follow(trouble, new Part(1, 2));
      follow(trouble, new Part(2, 2));
    }
  }

  @AfterAll
  static void stop() {
    new ProcessTree(JOBS.values().stream().map(Process::toHandle).toList()).kill();
    Echogram.await(
        "the runs' ends", () -> REPLAY.runs().all().stream().noneMatch(RunView::isRunning));
    REPLAY.close();
  }

  @Test
  void aRankThatHangsOutsideMpiIsNamedWhileTheOtherPolls() throws IOException {
    Finding stall = awaitIncident("outside");
    assertThat(stall.kind()).isEqualTo(FindingKind.STALLED);
    assertThat(stall.rank()).isEqualTo("rank-1");
    assertThat(stall.message()).contains("which is outside MPI");
    assertThat(stall.evidence()).contains("rank-0 polling with");

    RunView ended = letGoOn("outside");
    assertThat(Replay.lines(ended, "incidents", "kind", "rank")).containsExactly("stalled,rank-1");
    assertThat(Replay.lines(ended, "progress", "steps").stream().mapToInt(Integer::parseInt).sum())
        .as("the calls of echogram_step")
        .isEqualTo(62);
    RunView replayed = REPLAY.load(folder.resolve("outside/trace"));
    for (String table : List.of("progress", "incidents")) {
      assertThat(Replay.csv(ended, table)).isEqualTo(Replay.csv(replayed, table));
    }
  }

  @Test
  void aRankThatIsFrozenInASendIsNoCycle() throws IOException {
    Finding stall = awaitIncident("frozen");
    assertThat(stall.kind()).isEqualTo(FindingKind.STALLED);
    assertThat(stall.rank()).isEqualTo("rank-1");
    assertThat(stall.source()).endsWith(Jobs.line("troubles.c", "// frozen"));
    assertThat(stall.evidence()).contains("rank-0 waits for rank-1").doesNotContain("rank-1 waits");

    assertThat(Replay.lines(letGoOn("frozen"), "incidents", "kind", "rank"))
        .containsExactly("stalled,rank-1");
  }

  @Test
  void aDeadlockAcrossNodesIsNamed() {
    Finding deadlock = awaitIncident("deadlock");
    assertThat(deadlock.kind()).isEqualTo(FindingKind.DEADLOCK);
    assertThat(deadlock.ranks()).containsExactly("rank-0", "rank-1");
    assertThat(Replay.lines(REPLAY.runs().open("deadlock"), "current", "elapsed_s"))
        .hasSize(2)
        .allSatisfy(elapsed -> assertThat(Double.parseDouble(elapsed)).isGreaterThanOrEqualTo(5));
  }

  private static void follow(String run, Part part) {
    Path trace = folder.resolve(run).resolve("trace");
    Process job = JOBS.get(run);
    Runnable follower =
        () -> {
          Echogram.await(
              "the launch", () -> Launch.in(trace).stream().anyMatch(Launch::isReadable));
          Trace.following(
                  Launch.numbered(trace, 1),
                  new Share(part, null),
                  run,
                  () -> !job.isAlive(),
                  new TraceOptions())
              .asSource(part.source())
              .read(run, REPLAY);
        };
    new Thread(follower).start();
  }

  private static Finding awaitIncident(String run) {
    List<Finding> found = new ArrayList<>();
    Echogram.await(
        "an incident of " + run,
        () ->
            REPLAY.runs().all().stream()
                .filter(each -> each.name().equals(run))
                .anyMatch(each -> found.addAll(Incidents.ongoing(each))));
    return found.get(0);
  }

  private static RunView letGoOn(String run) throws IOException {
    Files.createFile(folder.resolve(run).resolve("go-on"));
    Echogram.await("the end of " + run, () -> !REPLAY.runs().open(run).isRunning());
    return REPLAY.ended(run);
  }
}
