package io.echogram.analysis.mpi;

import static org.assertj.core.api.Assertions.assertThat;

import io.echogram.analysis.MadeRun;
import io.echogram.analysis.check.Finding;
import io.echogram.analysis.check.FindingKind;
import io.echogram.analysis.check.Findings;
import io.echogram.analysis.mpi.CollectiveInstance.Need;
import io.echogram.analysis.path.CriticalPath;
import io.echogram.analysis.predict.Change;
import io.echogram.analysis.predict.Prediction;
import io.echogram.analysis.run.Query;
import io.echogram.analysis.run.RunView;
import io.echogram.analysis.time.LinkWaits;
import io.echogram.schemas.MpiCall;
import io.echogram.schemas.SendMode;
import io.echogram.schemas.rows.EndFlags;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * The expected values are the MPI standard's: "Communication Modes" in its chapter on
 * point-to-point communication, and what each collective's result depends on, with "Correctness",
 * in the chapter on collectives.
 */
class MpiRulesTest {
  private static final int ROOT = 1;

  /** Rank 1 is the root. Rank 2 leaves before rank 3 enters, unless the operation synchronises. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      MPI_Barrier                | ALL          | ALL          | true
      MPI_Allreduce              | ALL          | ALL          | true
      MPI_Allgather              | ALL          | ALL          | true
      MPI_Alltoall               | ALL          | ALL          | true
      MPI_Reduce_scatter_block   | ALL          | ALL          | true
      MPI_Bcast                  | NOBODY       | ROOT         | true
      MPI_Ibcast                 | NOBODY       | ROOT         | true
      MPI_Scatter                | NOBODY       | ROOT         | true
      MPI_Scatterv               | NOBODY       | ROOT         | true
      MPI_Reduce                 | ALL          | NOBODY       | true
      MPI_Ireduce                | ALL          | NOBODY       | true
      MPI_Gather                 | ALL          | NOBODY       | true
      MPI_Gatherv                | ALL          | NOBODY       | true
      MPI_Scan                   | LOWER_RANKS  | LOWER_RANKS  | true
      MPI_Exscan                 | LOWER_RANKS  | LOWER_RANKS  | true
      MPI_Alltoallv              | PERHAPS_ALL  | PERHAPS_ALL  | true
      MPI_Alltoallw              | PERHAPS_ALL  | PERHAPS_ALL  | true
      MPI_Comm_dup               | PERHAPS_ALL  | PERHAPS_ALL  | true
      MPI_Neighbor_alltoall      | PERHAPS_SOME | PERHAPS_SOME | false
      """)
  void whomAMemberOfACollectiveNeeds(
      String name, Need ofRoot, Need ofOther, boolean maySynchronise) {
    MpiCall call = MpiCall.of(name);
    boolean synchronising = call.exchange() == MpiCall.Exchange.ALL;
    List<Participant> parts =
        IntStream.range(0, 4)
            .mapToObj(
                rank ->
                    new Participant(
                        rank,
                        0,
                        0,
                        ROOT,
                        10L * rank,
                        rank == 2 && !synchronising ? 25 : 40,
                        synchronising,
                        null))
            .toList();
    CollectiveInstance instance = new CollectiveInstance(call, 4, new int[] {0, 1, 2, 3}, parts);
    assertThat(instance.need(parts.get(ROOT))).isEqualTo(ofRoot);
    assertThat(instance.need(parts.get(2))).isEqualTo(ofOther);
    assertThat(call.exchange().maySynchronise()).isEqualTo(maySynchronise);
  }

  /**
   * Ranks 0 to 2 enter at the given times and all leave at 1,000. The critical path ends on rank 0.
   */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      MPI_Barrier   | 0 100 400 | r0 for r2 400, r1 for r2 300 | r2 r0
      MPI_Allreduce | 0 400 100 | r0 for r1 400, r2 for r1 300 | r1 r0
      MPI_Bcast     | 0 100 400 | r0 for r1 100                | r1 r0
      MPI_Reduce    | 0 100 400 | r1 for r2 300                | r0
      MPI_Scan      | 200 0 100 | r1 for r0 200, r2 for r0 100 | r0
      MPI_Scan      | 0 100 400 | ''                           | r0
      """)
  void waitsAndTheCriticalPathFollowTheRules(
      String name, String entries, String waits, String path) {
    MadeRun made = new MadeRun(3);
    for (int rank = 0; rank < 3; rank++) {
      made.collective(rank, name, ROOT, Long.parseLong(entries.split(" ", -1)[rank]), 1000);
    }
    RunView run = made.view();
    assertThat(waits(run)).isEqualTo(waits);
    assertThat(CriticalPath.steps(run, Query.ALL))
        .extracting(step -> "r" + step.rank())
        .containsExactly(path.split(" "));
  }

  /**
   * Rank 2 enters a broadcast just after its root, and rank 0 leaves 100 ns later. The standard has
   * rank 0 wait for the root alone, so a slower rank 2 must not delay rank 0's later work.
   */
  @Test
  void aReplayKeepsNoMemberForARankThatItDidNotWaitFor() {
    RunView run =
        new MadeRun(3)
            .collective(0, "MPI_Bcast", ROOT, 0, 1110)
            .call(0, "work", 1110, 10_000)
            .collective(1, "MPI_Bcast", ROOT, 1000, 1110)
            .collective(2, "MPI_Bcast", ROOT, 1010, 1110)
            .view();
    assertThat(waits(run)).isEqualTo("r0 for r1 1000");
    assertThat(predicted(run, "r2=0.5")).isEqualTo(10_000);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      # mode      | blocking | posted | complete | needed its receive
      SYNCHRONOUS | true     | 50     | 60       | true
      SYNCHRONOUS | false    | 5      | 60       | true
      BUFFERED    | false    | 50     | 60       | false
      STANDARD    | true     | 50     | 60       | true
      STANDARD    | false    | 50     | 60       | true
      STANDARD    | true     | 50     | 20       | false
      EAGER       | true     | 50     | 60       | true
      EAGER       | true     | 50     | 20       | false
      EAGER       | true     | 5      | 20       | false
      EAGER       | false    | 50     | 60       | false
      """)
  void whetherASendBegunAt10NeededItsReceive(
      SendMode mode, boolean blocking, long posted, long complete, boolean needed) {
    assertThat(mode.neededReceive(blocking, 10, posted, complete)).isEqualTo(needed);
  }

  /** The standard lets MPI block a standard send of any size until its receive is posted. */
  @ParameterizedTest
  @ValueSource(ints = {0, EndFlags.SMALL, EndFlags.SYNCHRONOUS})
  void aReplayShortensTheSendThatTheWaitsCallLate(int flags) {
    RunView run =
        new MadeRun(2)
            .send(0, 1, flags, 0, 1010)
            .call(0, "work", 1010, 5000)
            .receive(1, 0, EndFlags.NAMED, 1000, 1010)
            .view();
    assertThat(waits(run)).isEqualTo("r0 for r1 1000");
    assertThat(predicted(run, "r1=2")).isEqualTo(4500);
  }

  /** The standard's own example of an exchange that relies on buffering. */
  @Test
  void twoRanksThatBothSendFirstMayDeadlock() {
    RunView run =
        new MadeRun(2)
            .send(0, 1, EndFlags.SMALL, 0, 10)
            .receive(0, 1, EndFlags.NAMED, 20, 30)
            .send(1, 0, EndFlags.SMALL, 0, 10)
            .receive(1, 0, EndFlags.NAMED, 20, 30)
            .view();
    assertThat(Findings.of(run)).extracting(Finding::kind).contains(FindingKind.POTENTIAL_DEADLOCK);
  }

  /** A program must be right whether or not a collective synchronises. */
  @ParameterizedTest
  @CsvSource({"MPI_Bcast,true", "MPI_Neighbor_alltoall,false"})
  void aSendAfterACollectiveMayNotBeReceivedBeforeIt(String name, boolean mayDeadlock) {
    RunView run =
        new MadeRun(2)
            .collective(1, name, ROOT, 0, 10)
            .send(1, 0, 0, 20, 40)
            .receive(0, 1, EndFlags.NAMED, 0, 40)
            .collective(0, name, ROOT, 50, 60)
            .view();
    assertThat(
            Findings.of(run).stream()
                .anyMatch(each -> each.kind() == FindingKind.POTENTIAL_DEADLOCK))
        .isEqualTo(mayDeadlock);
  }

  /**
   * A barrier orders the second send after the first receive. A gather's other members need nobody.
   */
  @ParameterizedTest
  @CsvSource({"MPI_Barrier,false", "MPI_Gather,true"})
  void onlyWhatACollectiveNeedsPreventsARace(String name, boolean race) {
    RunView run =
        new MadeRun(3)
            .send(1, 0, EndFlags.SMALL, 0, 10)
            .receive(0, 1, EndFlags.ANY_SOURCE, 0, 10)
            .collective(0, name, 0, 20, 100)
            .collective(1, name, 0, 20, 100)
            .collective(2, name, 0, 20, 100)
            .send(2, 0, EndFlags.SMALL, 110, 120)
            .receive(0, 2, EndFlags.ANY_SOURCE, 110, 120)
            .view();
    assertThat(Findings.of(run).stream().anyMatch(each -> each.kind() == FindingKind.MESSAGE_RACE))
        .isEqualTo(race);
  }

  @ParameterizedTest
  @CsvSource({
    "MPI_Barrier,true",
    "PMPI_Ibarrier,true",
    "mpi_barrier_,true",
    "MPI_Bcast,false",
    "carrier,false"
  })
  void whatABarrierIs(String name, boolean barrier) {
    assertThat(MpiCall.of(name).isBarrier()).isEqualTo(barrier);
  }

  private static long predicted(RunView run, String speedup) {
    return Prediction.of(
            run,
            Query.ALL,
            Change.parse(Query.ALL.withOptions(Map.of("speedup", speedup)), run.catalog()))
        .predicted();
  }

  private static String waits(RunView run) {
    List<String> waits = new ArrayList<>();
    LinkWaits.forEach(
        run,
        Query.ALL,
        link -> waits.add("r" + link.rank() + " for r" + link.cause() + " " + link.time()));
    return String.join(", ", waits);
  }
}
