package io.echogram.server.report;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class TableThreadsTest {
  private static final long HEAP = 2L << 30;

  @Test
  void wideRunsGetSeveralThreadsUnlessTheHeapIsTooSmall() {
    assertThat(TableThreads.threads(64, 1_000_000, 0, HEAP, 8)).isEqualTo(8);
    assertThat(TableThreads.threads(1024, 100_000_000, 0, HEAP, 8)).isBetween(2, 7);
    assertThat(TableThreads.threads(1024, 100_000_000, 0, 8 * HEAP, 8)).isEqualTo(8);
    assertThat(TableThreads.threads(500_000, 500_000, 0, HEAP, 8)).isEqualTo(1);
    assertThat(TableThreads.threads(2, 0, HEAP / 4, HEAP, 8)).isEqualTo(1);
  }
}
