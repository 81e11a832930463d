package io.echogram.server.report;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class SideBySideTest {
  private static final long HEAP = 2L << 30;

  @Test
  void wideRunsGetSeveralThreadsUnlessTheHeapIsTooSmall() {
    assertThat(SideBySide.threads(64, 1_000_000, HEAP, 8)).isEqualTo(8);
    assertThat(SideBySide.threads(1024, 100_000_000, HEAP, 8)).isBetween(2, 7);
    assertThat(SideBySide.threads(1024, 100_000_000, 8 * HEAP, 8)).isEqualTo(8);
    assertThat(SideBySide.threads(500_000, 500_000, HEAP, 8)).isEqualTo(1);
  }
}
