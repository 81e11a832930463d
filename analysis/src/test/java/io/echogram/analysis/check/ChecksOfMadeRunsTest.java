package io.echogram.analysis.check;

import static io.echogram.schemas.Values.NONE;
import static org.assertj.core.api.Assertions.assertThat;

import io.echogram.analysis.MadeRun;
import io.echogram.analysis.clock.Clocks;
import io.echogram.analysis.run.RunView;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ChecksOfMadeRunsTest {
  private static Finding onlyError(MadeRun run) {
    List<Finding> errors = Findings.of(run.view()).stream().filter(Finding::isError).toList();
    assertThat(errors).hasSize(1);
    return errors.get(0);
  }

  @Test
  void endsOfUnequalSize() {
    Finding error =
        onlyError(
            new MadeRun(2).send(0, 1, 0, 10, 20).sized(64).receive(1, 0, 0, 10, 20).sized(32));
    assertThat(error.kind()).isEqualTo(FindingKind.SIZE_MISMATCH);
    assertThat(error.evidence()).contains("64 bytes sent, 32 bytes received");
  }

  @ParameterizedTest
  @CsvSource({
    "MPI_Reduce,0,r3 calls MPI_Reduce",
    "MPI_Bcast,2,with root r2",
    "none,0,r3 calls none"
  })
  void aMemberThatDisagreesOnACollective(String operation, int root, String expected) {
    MadeRun run = new MadeRun(4);
    IntStream.range(0, 3).forEach(rank -> run.collective(rank, "MPI_Bcast", 0, 10, 20));
    if (!operation.equals("none")) {
      run.collective(3, operation, root, 10, 20);
    }
    Finding error = onlyError(run.call(3, "MPI_Finalize", 30, 40));
    assertThat(error.kind()).isEqualTo(FindingKind.COLLECTIVE_MISMATCH);
    assertThat(error.message()).contains(expected);
  }

  @Test
  void aRankThatLeavesABarrierBeforeAnotherEntersHasASkewedClock() {
    RunView run =
        new MadeRun(2)
            .collective(0, "MPI_Barrier", NONE, 0, 100)
            .collective(1, "MPI_Barrier", NONE, 5000, 5100)
            .view();
    assertThat(Findings.of(run).get(0).kind()).isEqualTo(FindingKind.CLOCK_SKEW);
    assertThat(Clocks.of(run).offset(1)).isEqualTo(5000);
  }
}
