package io.echogram.analysis.run;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Test;

class CachedResultTest {
  @Test
  void whoeverWaitedForWorkThatFailedDoesItAgain() throws Exception {
    CachedResult cache = new CachedResult();
    CompletableFuture<Void> waiting = new CompletableFuture<>();
    FutureTask<Object> second =
        new FutureTask<>(
            () -> {
              Checkpoints.guard(() -> waiting.complete(null));
              return cache.get(() -> "second");
            });

    assertThatThrownBy(
            () ->
                cache.get(
                    () -> {
                      new Thread(second).start();
                      waiting.join();
                      throw new CancellationException("the client left");
                    }))
        .hasMessage("the client left");

    assertThat(second.get()).isEqualTo("second");
    assertThat(cache.get(() -> "third")).isEqualTo("second");
  }
}
