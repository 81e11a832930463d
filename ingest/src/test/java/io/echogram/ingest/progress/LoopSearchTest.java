package io.echogram.ingest.progress;

import static org.assertj.core.api.Assertions.assertThat;

import io.echogram.schemas.Callers;
import io.echogram.schemas.MpiCall;
import io.echogram.schemas.Values;
import io.echogram.schemas.avro.Site;
import io.echogram.schemas.rows.Layout;
import io.echogram.schemas.rows.Rows;
import io.echogram.schemas.rows.StepRow;
import java.util.HashMap;
import java.util.Map;
import java.util.Random;
import java.util.function.IntFunction;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Programs as text: a letter is an MPI call at a site of its own, and a dot a millisecond of work,
 * give or take the noise of a busy machine. Each has 1,000 steps. A small letter is a blocking
 * call.
 */
class LoopSearchTest {
  private static final int STEPS = 1000;
  private static final Map<Character, String> CAPITALS =
      Map.of('R', "MPI_Irecv", 'S', "MPI_Isend", 'W', "MPI_Wait", 'P', "MPI_Put", 'G', "MPI_Get");

  @Test
  void oneCallInEachStep() {
    assertSteps("", step -> ".a");
  }

  @Test
  void aLoopOverNeighboursIsNoStepEvenWithNoOtherCall() {
    assertSteps("", step -> "." + "a".repeat(4));
    assertSteps("", step -> "." + "a".repeat(26) + "b".repeat(26) + "c");
    assertSteps("", step -> "." + "ab".repeat(200) + "c");
  }

  @ParameterizedTest
  @ValueSource(ints = {2, 4, 6, 26})
  void aLoopOverNeighboursIsNoStepInAProgramThatDoesNotCompute(int neighbours) {
    assertSteps("", step -> "RS".repeat(neighbours) + "W");
    assertSteps("", step -> "RS".repeat(neighbours) + "WW".repeat(neighbours));
    assertSteps("", step -> "P".repeat(neighbours) + "a");
    assertSteps("", step -> "G".repeat(neighbours) + "a");
  }

  @Test
  void aNonblockingCallAfterComputationIsAStepThoughItIsSeldomWaitedFor() {
    assertSteps("", step -> ".S" + (step % 20 == 19 ? "W" : ""));
  }

  @Test
  void theStagesOfAStepAreNoSteps() {
    assertSteps("", step -> ".ab.ab.abc");
  }

  @Test
  void rareCallsAndCheckpointsMakeNoLongerStep() {
    assertSteps("", step -> ".aa" + (step % 10 == 9 ? "b" : ""));
    assertSteps("", step -> ".a" + (step % 50 == 49 ? ".".repeat(50) + "bbbbbbbb" : ""));
    assertSteps("", step -> ".a" + (step % 20 == 19 ? ".".repeat(10) : ""));
  }

  /** Every call of a step comes twice, and those that send positions miss the steps that sort. */
  @Test
  void molecularDynamics() {
    assertSteps(
        "xy".repeat(40),
        step -> (step % 10 < 5 ? "" : "r") + (step % 10 == 9 ? "sstt..." : "abcabc") + ".defdef");
  }

  @Test
  void aLongLoopOfTheSetUpGivesWayToTheMainOne() {
    assertSteps("x".repeat(10_000), step -> "..ab" + (step % 100 == 99 ? "x" : ""));
  }

  private static void assertSteps(String setUp, IntFunction<String> step) {
    StringBuilder program = new StringBuilder(setUp);
    for (int each = 0; each < STEPS; each++) {
      program.append(step.apply(each));
    }
    Rows rows = new Rows(StepRow.WIDTH);
    Progress progress =
        new Progress(
            null,
            (layout, rank, row) -> {
              if (layout == Layout.STEPS) {
                rows.add(row);
              }
            });
    for (char site = 'A'; site <= 'z'; site++) {
      String call = CAPITALS.getOrDefault(site, "MPI_Send");
      progress.addSite(new Site(call, null, null, null, false, null, false), MpiCall.of(call));
    }
    ThreadProgress thread = progress.addLane(0, true);
    Random random = new Random(1);
    long now = 0;
    for (char each : program.toString().toCharArray()) {
      if (each == '.') {
        now += 500_000 + random.nextInt(1_000_000) + (random.nextInt(10) == 0 ? 8_000_000 : 0);
      } else {
        thread.enter(each - 'A', Callers.TOP, now += random.nextInt(2000));
        thread.leave(each - 'A', Values.NONE, Callers.TOP, now += random.nextInt(20_000));
      }
    }
    progress.finish();

    Map<Integer, Long> bySite = new HashMap<>();
    for (StepRow row = new StepRow(rows); row.next(); ) {
      bySite.merge(row.site(), row.steps(), Long::sum);
    }
    bySite.remove('x' - 'A');
    assertThat(bySite.values()).as(step.apply(9)).containsExactly((long) STEPS);
  }
}
