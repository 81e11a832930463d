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

/**
 * Programs as text: a letter is an MPI call at a site of its own, and a dot a millisecond of work,
 * give or take the noise of a busy machine. Each has 1,000 steps.
 */
class LoopSearchTest {
  private static final int STEPS = 1000;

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
    for (char site = 'a'; site <= 'z'; site++) {
      progress.addSite(
          new Site("MPI_Send", null, null, null, false, null, false), MpiCall.of("MPI_Send"));
    }
    ThreadProgress thread = progress.addLane(0, true);
    Random random = new Random(1);
    long now = 0;
    for (char each : program.toString().toCharArray()) {
      if (each == '.') {
        now += 500_000 + random.nextInt(1_000_000) + (random.nextInt(10) == 0 ? 8_000_000 : 0);
      } else {
        thread.enter(each - 'a', Callers.TOP, now += random.nextInt(2000));
        thread.leave(each - 'a', Values.NONE, Callers.TOP, now += random.nextInt(20_000));
      }
    }
    progress.finish();

    Map<Integer, Long> bySite = new HashMap<>();
    for (StepRow row = new StepRow(rows); row.next(); ) {
      bySite.merge(row.site(), row.steps(), Long::sum);
    }
    bySite.remove('x' - 'a');
    assertThat(bySite.values()).as(step.apply(9)).containsExactly((long) STEPS);
  }
}
