package io.echogram.analysis.run;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Test;

class WorkedTest {
  @Test
  void whoeverWaitedForWorkThatFailedDoesItAgain() throws Exception {
    Worked worked = new Worked();
    CompletableFuture<Void> waiting = new CompletableFuture<>();
    FutureTask<Object> second =
        new FutureTask<>(
            () -> {
              Checkpoints.guard(() -> waiting.complete(null));
              return worked.get(() -> "second");
            });

    assertThatThrownBy(
            () ->
                worked.get(
                    () -> {
                      new Thread(second).start();
                      waiting.join();
                      throw new CancellationException("the client left");
                    }))
        .hasMessage("the client left");

    assertThat(second.get()).isEqualTo("second");
    assertThat(worked.get(() -> "third")).isEqualTo("second");
  }
}
