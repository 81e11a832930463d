package io.echogram.analysis.clock;

import static org.assertj.core.api.Assertions.assertThat;

import io.echogram.schemas.Values;
import io.echogram.schemas.rows.Rows;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class OffsetSolverTest {
  @Property(tries = 200, seed = "1")
  void plantedOffsetsAreFoundWithinTheStatedUncertainty(@ForAll long seed) {
    Random random = new Random(seed);
    int ranks = 2 + random.nextInt(8);
    long[] planted = random.longs(ranks, -1_000_000, 1_000_000).toArray();
    Rows bounds = new Rows(OffsetSolver.WIDTH);
    for (int link = 0; link < 3 * ranks; link++) {
      int from = link % ranks;
      int to = (from + 1 + (link < ranks ? 0 : random.nextInt(ranks - 1))) % ranks;
      bounds.add(from, to, 10 + random.nextInt(100) + planted[to] - planted[from]);
    }

    OffsetSolver solver = new OffsetSolver(ranks, bounds);

    assertThat(solver.keepsEveryBound()).isTrue();
    for (int rank = 0; rank < ranks; rank++) {
      assertThat(Math.abs(solver.offset(rank) - (planted[rank] - planted[0])))
          .isLessThanOrEqualTo(solver.uncertainty(rank));
      assertThat(solver.uncertainty(rank)).isLessThan(110L * ranks);
    }
  }

  @Test
  void trafficInOneDirectionMovesARankJustFarEnough() {
    Rows bounds = new Rows(OffsetSolver.WIDTH);
    bounds.add(0, 1, -500);
    OffsetSolver solver = new OffsetSolver(2, bounds);

    assertThat(solver.offset(1) - solver.offset(0)).isEqualTo(-500);
    assertThat(solver.uncertainty(1)).isEqualTo(Values.UNKNOWN);
  }

  @Test
  void aRoundTripOfLessThanNothingCannotBeCorrected() {
    Rows bounds = new Rows(OffsetSolver.WIDTH);
    bounds.add(0, 1, -500);
    bounds.add(1, 0, 100);

    assertThat(new OffsetSolver(2, bounds).keepsEveryBound()).isFalse();
  }
}
