package io.echogram.analysis.path;

import static io.echogram.schemas.Values.NONE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.echogram.analysis.MadeRun;
import io.echogram.analysis.run.Query;
import io.echogram.analysis.run.RunView;
import io.echogram.schemas.rows.EndFlags;
import java.util.Arrays;
import java.util.Random;
import org.junit.jupiter.api.Test;

class CausesTest {
  /** Rank 0 is late for rank 1, which is therefore late for rank 2. */
  @Test
  void aWaitThatSpreadsIsAttributedToItsRootCause() {
    RunView run =
        new MadeRun(3)
            .call(0, "solve", 0, 1000)
            .send(0, 1, EndFlags.SMALL, 1000, 1000)
            .receive(1, 0, 0, 0, 1000)
            .call(1, "pack", 1000, 1200)
            .send(1, 2, EndFlags.SMALL, 1200, 1200)
            .receive(2, 1, 0, 0, 1200)
            .view();
    assertThat(Causes.of(run, Query.ALL))
        .extracting(
            Causes.Cause::rank, Causes.Cause::function, Causes.Cause::caused, Causes.Cause::direct)
        .containsExactly(tuple(0, "solve", 2000L, 1000L), tuple(1, "pack", 200L, 200L));
  }

  /** In each step, all wait in a barrier for the slowest, so the total is known beforehand. */
  @Test
  void causesAddUpToAllWaiting() {
    Random random = new Random(1);
    MadeRun run = new MadeRun(5);
    long waiting = 0;
    for (long step = 0, start = 0; step < 50; step++) {
      long[] work = random.longs(5, 2, 1000).toArray();
      long longest = Arrays.stream(work).max().orElseThrow();
      for (int rank = 0; rank < work.length; rank++) {
        long middle = start + random.nextLong(1, work[rank]);
        run.call(rank, "solve", start, middle)
            .call(rank, "pack", middle, start + work[rank])
            .collective(rank, "MPI_Barrier", NONE, start + work[rank], start + longest + 10);
        waiting += longest - work[rank];
      }
      start += longest + 10;
    }
    assertThat(Causes.of(run.view(), Query.ALL).stream().mapToLong(Causes.Cause::caused).sum())
        .isEqualTo(waiting);
  }
}
