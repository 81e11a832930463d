package io.echogram.cli.diagnosis;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.echogram.analysis.check.Finding;
import io.echogram.analysis.check.FindingKind;
import io.echogram.analysis.check.Findings;
import io.echogram.analysis.check.Incident;
import io.echogram.analysis.check.Incidents;
import io.echogram.analysis.run.RunView;
import io.echogram.cli.Replay;
import io.echogram.schemas.Usage;
import java.util.List;
import java.util.Random;
import java.util.function.DoubleUnaryOperator;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Steps, slowdowns, stalls and growing memory, in jobs whose times are made up and so are known.
 */
class HealthTest {
  private final Replay replay = new Replay();
  private final MadeJob job = new MadeJob(replay, null);

  @AfterEach
  void close() {
    replay.close();
  }

  @Test
  void progressCountsEachStepOnceAndNamesTheSlowestRank() {
    job.steps(400, rank -> rank == 1 ? 0.0999 : 0.05);
    job.steps(100, rank -> rank == 2 ? 0.1999 : 0.05);
    RunView run = job.end();

    assertThat(steps(run)).isEqualTo(500);
    assertThat(Replay.lines(run, "progress?window=10s", "steps", "slowest_rank", "marker"))
        .startsWith(
            "100,rank-1,each MPI_Allreduce",
            "100,rank-1,each MPI_Allreduce",
            "100,rank-1,each MPI_Allreduce",
            "100,rank-1,each MPI_Allreduce",
            "50,rank-2,each MPI_Allreduce");
    assertThat(Replay.lines(run, "progress?from=12.5s&to=15s&window=1min", "steps", "steps_per_s"))
        .containsExactly("25,10.0");
  }

  @Test
  void aNamedMarkerReplacesTheLoopThatWouldBeFound() {
    assertThat(steps(nested(job))).as("the solver's iterations").isEqualTo(600);
    assertThat(steps(nested(new MadeJob(replay, "advance")))).isEqualTo(30);
    assertThat(Replay.lines(nested(new MadeJob(replay, "advnce")), "progress", "note"))
        .containsOnly(
            "'advnce' of --step was not seen to repeat, so another call marks the steps.");
  }

  @Test
  void aRunWithoutALoopSaysSo() {
    job.steps(2, rank -> 1);
    assertThat(Replay.lines(job.end(), "progress", "steps", "note"))
        .singleElement()
        .asString()
        .startsWith(",No loop was found");
  }

  @ParameterizedTest
  @ValueSource(doubles = {0.005, 0.15, 0.3, 4})
  void aSlowdownIsToldWithinTenSecondsOrTwentyStepsAndStaysAfterwards(double step) {
    job.steps((int) Math.max(30, 20 / step), rank -> step);
    double since = job.time();
    assertThat(Incidents.of(job.live(0))).isEmpty();

    for (int slow = 0; slow < 20 || job.time() + 3 * step < since + 10; slow++) {
      job.call("refine", rank -> rank == 2 ? 2 * step : 0);
      job.steps(1, rank -> step);
    }
    Incident live = only(job.live(0));
    assertThat(live.ongoing()).isTrue();
    assertThat(live.start() / 1e9).isCloseTo(since, within(step));
    assertThat(live.finding().message())
        .matches(
            "Since .* a step takes 3.0 times as long: rank-2 on node1 has more work, in refine.");

    double until = job.time();
    job.steps((int) Math.max(30, 20 / step), rank -> step);
    RunView run = job.end();
    assertThat(only(run).end() / 1e9).isCloseTo(until, within(1 + 4 * step));
    assertThat(findings(run, FindingKind.SLOWDOWN))
        .extracting(Finding::rank)
        .containsExactly("rank-2");
  }

  @Test
  void starvationIsToldFromMoreWorkOnAMachineThatIsAlwaysBusy() {
    assertThat(afterStarving(job, step -> step / 2)).contains("rank-1 on node0 has more work");
    assertThat(afterStarving(new MadeJob(replay, null), step -> step - 0.05))
        .contains("rank-1 on node0 is starved of its processor");
  }

  @Test
  void slowerFilesAndASlowerNetworkAreToldApart() {
    for (int step = 0; step < 900; step++) {
      double writing = step >= 200 && step < 300 ? 0.3 : 0.01;
      job.call("solve", rank -> 0.1);
      job.call("MPI_File_write_at", rank -> rank == 0 ? writing : 0.01);
      job.allreduce(step >= 800 ? 0.2 : 0.001);
    }
    assertThat(Incidents.of(job.end()))
        .extracting(each -> each.finding().message().replaceFirst(".*: ", ""))
        .containsExactly(
            "rank-0 on node0 spends longer on I/O, in MPI_File_write_at.",
            "communication takes longer, in MPI_Allreduce, which points to the network.");
  }

  @Test
  void startUpCheckpointsNoiseAndFinalOutputRaiseNothing() {
    Random random = new Random(1);
    job.call("read_mesh", rank -> rank == 0 ? 90 : 1);
    job.steps(10, rank -> 0.8);
    for (int hour = 0; hour < 20; hour++) {
      job.steps(100, rank -> 0.1 * Math.exp(random.nextGaussian() / 2));
      job.steps(8, rank -> rank == 1 ? 0.4 : 0.1);
      job.steps(100, rank -> 0.1 * Math.exp(random.nextGaussian() / 2));
      job.call("checkpoint", rank -> 8);
    }
    job.call("write_results", rank -> 60);
    assertThat(Incidents.of(job.end())).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(ints = {30, 3000})
  void aStallComesAfterThirtyStepsHoweverLongTheRunHasLasted(int steps) {
    job.steps(steps, rank -> 0.5);
    job.enter(1, "flush");
    job.enter(2, "MPI_Allreduce");
    job.poll(0, 14);
    assertThat(Incidents.of(job.live(0))).isEmpty();

    job.poll(0, 2);
    RunView live = job.live(0);
    assertThat(only(live).finding().rank()).isEqualTo("rank-1");
    assertThat(only(live).finding().message())
        .endsWith("the others wait for rank-1 on node0, which is outside MPI, in flush.");
    assertThat(only(live).finding().evidence())
        .contains("rank-0 polling with MPI_Test; rank-2 in MPI_Allreduce");

    job.leave(1, 16);
    job.leave(2, 16);
    job.steps(10, rank -> 0.5);
    assertThat(only(job.live(0)).ongoing()).isFalse();
    assertThat(findings(job.end(), FindingKind.STALLED))
        .extracting(Finding::message)
        .singleElement()
        .asString()
        .endsWith("the others waited for rank-1 on node0, which was outside MPI, in flush.");
  }

  @Test
  void quickStepsStallNoSoonerThanAfterTenSecondsInWhichTimeGoesOnCounting() {
    job.steps(2000, rank -> 0.001);
    job.enter(0, "MPI_Allreduce");
    job.enter(2, "MPI_Allreduce");
    assertThat(Incidents.of(job.live(9))).isEmpty();

    RunView live = job.live(86);
    assertThat(only(live).finding().evidence())
        .contains("rank-1 outside MPI; rank-0, rank-2 in MPI_Allreduce");
    assertThat(Replay.lines(live, "current?rank=rank-0", "elapsed_s"))
        .containsExactly("86.000000000");
  }

  @Test
  void amongRanksInOneCollectiveTheOneWhoseReadingsStopIsFrozen() {
    job.steps(100, rank -> 0.1);
    for (int rank = 0; rank < MadeJob.RANKS; rank++) {
      job.read(rank, Usage.MEMORY, 1e9);
      job.enter(rank, "MPI_Allreduce");
    }
    for (int second = 0; second < 20; second++) {
      for (int rank : new int[] {0, 1}) {
        job.stay(rank, 1);
        job.read(rank, Usage.MEMORY, 1e9);
      }
    }
    assertThat(only(job.live(0)).finding().message())
        .endsWith("wait for rank-2 on node1, which is frozen in MPI_Allreduce.");

    job.stay(2, 20);
    for (int rank = 0; rank < MadeJob.RANKS; rank++) {
      job.leave(rank, 0);
      job.read(rank, Usage.MEMORY, 1e9);
    }
    job.steps(10, rank -> 0.1);
    assertThat(only(job.end()).finding().rank()).isEqualTo("rank-2");
  }

  @Test
  void aJobThatIsKilledInAStallKeepsTheFinding() {
    job.steps(100, rank -> 0.1);
    job.enter(2, "MPI_Allreduce");
    job.poll(0, 60);
    assertThat(findings(job.kill(), FindingKind.STALLED))
        .extracting(Finding::rank)
        .containsExactly("rank-1");
  }

  @Test
  void aRankThatStopsWhileOthersGoOnIsStalledUnlessItIsDone() {
    job.steps(100, rank -> 0.1);
    job.enter(0, "MPI_Finalize");
    for (int step = 0; step < 200; step++) {
      job.call(2, "MPI_Allreduce", 0.1);
    }
    assertThat(only(job.live(0)).finding().rank()).isEqualTo("rank-1");

    job.enter(1, "MPI_Finalize");
    assertThat(Incidents.of(job.live(0))).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(doubles = {0.5, 60})
  void growingMemoryHasItsRankItsRateAndItsEnd(double step) {
    for (int done = 0; done < 160; done++) {
      job.steps(1, rank -> step);
      double leaked = Math.max(0, done - 100) * 10e6;
      for (int rank = 0; rank < MadeJob.RANKS; rank++) {
        // Every rank allocates while it starts, and has a buffer that comes and goes.
        double usual = Math.min(done, 2) * 500e6 + (done % 7 == 3 ? 200e6 : 0);
        job.read(rank, Usage.MEMORY_LEFT, 10.59e9 - (rank == 2 ? leaked : 0));
        job.read(rank, Usage.MEMORY, usual + (rank == 2 ? leaked : 0));
      }
    }
    Incident growth = only(job.live(0));
    assertThat(growth.ongoing()).isTrue();
    assertThat(growth.finding().rank()).isEqualTo("rank-2");
    assertThat(growth.finding().message())
        .contains(
            step < 1
                ? "grows by 20.0 MB/s. Its node or job will run out in about 500.1 s"
                : "grows by 166.7 kB/s. Its node or job will run out in about 16.67 h");

    for (int done = 0; done < 60; done++) {
      job.steps(1, rank -> step);
      job.read(2, Usage.MEMORY, 1.59e9);
    }
    assertThat(only(job.live(0)).ongoing()).as("once it has levelled off").isFalse();
  }

  private static RunView nested(MadeJob job) {
    for (int step = 0; step < 30; step++) {
      for (int rank = 0; rank < MadeJob.RANKS; rank++) {
        job.enter(rank, "advance");
      }
      job.steps(20, rank -> 0.01);
      for (int rank = 0; rank < MadeJob.RANKS; rank++) {
        job.leave(rank, 0);
      }
    }
    return job.end();
  }

  private static String afterStarving(MadeJob job, DoubleUnaryOperator starved) {
    for (int done = 0; done < 300; done++) {
      double step = done < 200 ? 0.1 : 0.3;
      job.steps(1, rank -> rank == 1 ? step : 0.1);
      job.read(1, Usage.STARVED_TIME, starved.applyAsDouble(step));
    }
    return only(job.end()).finding().message();
  }

  private static long steps(RunView run) {
    return Replay.lines(run, "progress", "steps").stream().mapToLong(Long::parseLong).sum();
  }

  private static Incident only(RunView run) {
    assertThat(Incidents.of(run)).hasSize(1);
    return Incidents.of(run).get(0);
  }

  private static List<Finding> findings(RunView run, FindingKind kind) {
    return Findings.of(run).stream().filter(each -> each.kind() == kind).toList();
  }
}
