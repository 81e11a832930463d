package io.echogram.ingest.record;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class FlushRateTest {
  private static final int TICKS_PER_MINUTE = 600;

  @Test
  void sendsASteadyTrickleEverySecondAndAHalf() {
    assertThat(flushesInSecondMinute(24)).isBetween(39, 42);
  }

  @Test
  void sendsABusyInputAtEveryTick() {
    assertThat(flushesInSecondMinute(20_000)).isEqualTo(TICKS_PER_MINUTE);
  }

  @Test
  void sendsSingleMessagesAtOnce() {
    FlushRate rate = new FlushRate();
    for (int message = 1; message <= 100; message++) {
      assertThat(rate.isDue(true, 2L * message)).isTrue();
    }
  }

  @Test
  void saysEveryTwoSecondsThatAQuietInputIsAlive() {
    assertThat(flushesInSecondMinute(0)).isEqualTo(30);
  }

  private static int flushesInSecondMinute(long eventsPerTick) {
    FlushRate rate = new FlushRate();
    int flushes = 0;
    for (int tick = 1; tick <= 2 * TICKS_PER_MINUTE; tick++) {
      flushes +=
          rate.isDue(eventsPerTick > 0, tick * eventsPerTick) && tick > TICKS_PER_MINUTE ? 1 : 0;
    }
    return flushes;
  }
}
