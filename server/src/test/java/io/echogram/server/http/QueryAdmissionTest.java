package io.echogram.server.http;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.echogram.analysis.run.Checkpoints;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

class QueryAdmissionTest {
  private final QueryAdmission admission = new QueryAdmission(1);
  private final AtomicBoolean gone = new AtomicBoolean();
  private final CountDownLatch begun = new CountDownLatch(3);

  private String endless() {
    begun.countDown();
    while (true) {
      Checkpoints.pass();
      LockSupport.parkNanos(1_000_000);
    }
  }

  @Test
  @Timeout(60)
  void aCheapQueryPassesCostlyOnesWhichEndWithTheirClients() throws Exception {
    ExecutorService clients = Executors.newCachedThreadPool();
    List<Future<String>> costly =
        Stream.generate(() -> clients.submit(() -> admission.run(gone::get, this::endless)))
            .limit(3)
            .toList();
    begun.await();
    assertThat(admission.run(() -> false, () -> "answered")).isEqualTo("answered");
    assertThat(costly).noneMatch(Future::isDone);
    gone.set(true);
    costly.forEach(
        query -> assertThatThrownBy(query::get).hasCauseInstanceOf(CancellationException.class));
    clients.shutdown();
  }
}
