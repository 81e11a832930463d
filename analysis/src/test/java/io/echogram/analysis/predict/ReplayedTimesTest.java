package io.echogram.analysis.predict;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.echogram.analysis.MadeRun;
import io.echogram.analysis.run.Query;
import io.echogram.analysis.run.RunView;
import io.echogram.schemas.rows.EndFlags;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** Made-up runs, whose length under a change follows from how they are made. */
class ReplayedTimesTest {
  private static final long MS = 1_000_000;

  @Test
  void aTransferThatTookMuchLongerThanItsLikesIsNoGain() {
    MadeRun made = new MadeRun(2);
    for (long message = 0, posted = 0, sent = 0; message < 20; message++) {
      int sender = (int) message % 2;
      long received = sent + (message == 0 ? 1000 * MS : MS);
      made.send(sender, 1 - sender, EndFlags.SMALL, sent, sent)
          .receive(1 - sender, sender, EndFlags.NAMED, posted, received);
      posted = sent;
      sent = received;
    }
    Prediction same = predict(made.view(), "speedup", "r0=1");
    assertThat(same.replayed()).isEqualTo(1019 * MS);
    assertThat(same.predicted()).isEqualTo(1019 * MS);
  }

  @Test
  void testsThatWaitForNothingKeepTheirTime() {
    RunView run =
        new MadeRun(2)
            .call(0, "MPI_Testany", 0, 50 * MS)
            .send(0, 1, EndFlags.SMALL, 50 * MS, 50 * MS)
            .receive(1, 0, EndFlags.NAMED, 0, 51 * MS)
            .view();
    assertThat(predict(run, "ideal_network", "true").predicted()).isEqualTo(50 * MS);
  }

  @Test
  void aProbeWaitsOnlyAsLongAsItsMessageTakes() {
    RunView run =
        new MadeRun(2)
            .send(0, 1, EndFlags.SMALL, 50 * MS, 50 * MS)
            .call(1, "MPI_Probe", 0, 51 * MS)
            .receive(1, 0, EndFlags.NAMED, 51 * MS, 52 * MS)
            .view();
    assertThat(predict(run, "speedup", "r0=5").predicted()).isEqualTo(12 * MS);
  }

  /**
   * In each step r0 computes for 1 s and r1 not at all, and both pack for 10 ms between two
   * exchanges.
   */
  @Test
  void anEmptyRankGetsItsShareWhereTheOtherComputes() {
    for (boolean sameCalls : new boolean[] {true, false}) {
      MadeRun made = new MadeRun(2);
      for (long start = 0; start < 10_100 * MS; start += 1010 * MS) {
        exchange(made, sameCalls, start + 1000 * MS, start + 4);
        exchange(made, sameCalls, start + 1010 * MS, start + 1010 * MS);
      }
      assertThat(predict(made.view(), "balanced", "true").predicted())
          .isCloseTo(5100 * MS, withinPercentage(2));
    }
  }

  /** Each rank sends and then receives, or else r1 does it the other way round. */
  private static void exchange(MadeRun made, boolean sameCalls, long first, long second) {
    made.send(0, 1, EndFlags.SMALL, first, first)
        .receive(0, 1, EndFlags.NAMED, first + 1, first + 3);
    if (sameCalls) {
      made.send(1, 0, EndFlags.SMALL, second, second)
          .receive(1, 0, EndFlags.NAMED, second + 1, first + 2);
    } else {
      made.receive(1, 0, EndFlags.NAMED, second, first + 1)
          .send(1, 0, EndFlags.SMALL, first + 2, first + 2);
    }
  }

  private static Prediction predict(RunView run, String parameter, String value) {
    return Prediction.of(
        run,
        Query.ALL,
        Change.parse(Query.ALL.withOptions(Map.of(parameter, value)), run.catalog()));
  }
}
