package io.echogram.server.monitor;

import static org.assertj.core.api.Assertions.assertThat;

import io.echogram.processor.store.UnavailableException;
import java.time.Duration;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;

class PacedTest {
  private static final Duration LONG = Duration.ofMinutes(1);

  private final AtomicLong clock = new AtomicLong();
  private final AtomicInteger attempts = new AtomicInteger();

  @Test
  void workThatTookOneTickIsNotRepeatedForNine() {
    Paced<Long> paced = new Paced<>(clock::incrementAndGet, LONG, clock::get);

    assertThat(paced.get()).contains(1L);
    clock.set(9);
    assertThat(paced.get()).contains(1L);
    clock.set(10);
    assertThat(paced.get()).contains(11L);
  }

  @Test
  void aFailureWithdrawsTheValueUntilTheNextSuccess() {
    Paced<Integer> paced =
        new Paced<>(
            () -> {
              if (attempts.incrementAndGet() == 2) {
                throw new UnavailableException("rebalancing");
              }
              return attempts.get();
            },
            LONG,
            clock::get);

    assertThat(paced.get()).contains(1);
    assertThat(paced.get()).isEmpty();
    assertThat(paced.get()).contains(3);
  }

  @Test
  void workThatHangsHoldsNobodyUpAndIsNotStartedAgain() {
    Semaphore peer = new Semaphore(0);
    Paced<Integer> paced =
        new Paced<>(
            () -> {
              int attempt = attempts.incrementAndGet();
              peer.acquireUninterruptibly();
              return attempt;
            },
            Duration.ofMillis(20),
            clock::get);

    for (int scrape = 0; scrape < 5; scrape++) {
      assertThat(paced.get()).isEmpty();
    }
    assertThat(attempts.get()).isLessThanOrEqualTo(1);
    peer.release();
  }
}
