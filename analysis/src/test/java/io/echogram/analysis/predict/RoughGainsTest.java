package io.echogram.analysis.predict;

import static org.assertj.core.api.Assertions.assertThat;

import io.echogram.analysis.MadeRun;
import io.echogram.analysis.run.Query;
import io.echogram.analysis.run.RunView;
import io.echogram.schemas.rows.EndFlags;
import org.junit.jupiter.api.Test;

/** A replay gives like messages their mean time, so it misses a run in which they differ much. */
class RoughGainsTest {
  private static final long MILLISECOND = 1_000_000;

  @Test
  void gainsFromAReplayThatIsFarOffSaySo() {
    RunView run = pingPong(1000 * MILLISECOND);
    assertThat(Advice.of(run, Query.ALL).doubt())
        .matches("With no change, the replay is off by \\d+%, so these gains are rough\\.");
  }

  @Test
  void othersHaveNoNote() {
    RunView run = pingPong(MILLISECOND);
    assertThat(Advice.of(run, Query.ALL).fixes()).isNotEmpty();
    assertThat(Advice.of(run, Query.ALL).doubt()).isNull();
  }

  /** Its later messages take a millisecond. */
  private static RunView pingPong(long firstTakes) {
    MadeRun run = new MadeRun(2);
    long posted = 0;
    long sent = 0;
    for (int message = 0; message < 20; message++) {
      long received = sent + (message == 0 ? firstTakes : MILLISECOND);
      run.send(message % 2, 1 - message % 2, EndFlags.SMALL, sent, sent)
          .receive(1 - message % 2, message % 2, EndFlags.NAMED, posted, received);
      posted = sent;
      sent = received;
    }
    return run.view();
  }
}
