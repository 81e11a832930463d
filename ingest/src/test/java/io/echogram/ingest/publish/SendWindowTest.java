package io.echogram.ingest.publish;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class SendWindowTest {
  private static final long MB = 1_000_000;

  @Test
  void keepsTheBacklogToSecondsOfWhatTheProcessorTakes() {
    SendWindow window = new SendWindow(0);
    long sent = 0;
    long backlog = 0;
    // The processor takes a megabyte every 100 ms.
    for (long taken = 0; taken < 600; taken++) {
      window.heard(taken, taken, 100 * taken);
      for (int more = 0; more < 1000 && !window.isFull(100 * taken); more++) {
        window.sent(++sent, MB, 100 * taken);
      }
      backlog = Math.max(backlog, sent - taken);
    }
    assertThat(backlog).isBetween(10L, 30L);
  }

  @Test
  void waitsWhileAProcessorWorksOnOtherRunsAndNotWhileNoneRuns() {
    SendWindow window = new SendWindow(7);
    window.sent(1, 10 * MB, 0);
    window.heard(0, 7, 11_000);
    assertThat(window.isFull(11_000)).isFalse();
    window.heard(0, 8, 12_000);
    assertThat(window.isFull(12_000)).isTrue();
  }
}
