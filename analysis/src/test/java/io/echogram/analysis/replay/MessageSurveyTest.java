package io.echogram.analysis.replay;

import static org.assertj.core.api.Assertions.assertThat;

import io.echogram.analysis.MadeRun;
import io.echogram.schemas.rows.EndFlags;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MessageSurveyTest {
  /** Each message that is under way holds two events: its receive's posting and its completion. */
  @ParameterizedTest
  @CsvSource({"100000000,200", "500000,2"})
  void itCountsWhatIsSentAndNotYetReceived(long delay, long held) {
    MadeRun run = new MadeRun(2);
    for (long sent = 0; sent < 100_000_000; sent += 1_000_000) {
      run.send(0, 1, EndFlags.SMALL, sent, sent).receive(1, 0, 0, sent + delay, sent + delay);
    }
    assertThat(MessageSurvey.of(run.view()).leastHeld()).isEqualTo(held);
  }
}
