package io.echogram.cli.broker;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class EmbeddedBrokerTest {
  @Test
  void noTwoListenersAreGivenOnePort() {
    assertThat(IntStream.generate(EmbeddedBroker::freePort).limit(1000).toArray())
        .doesNotHaveDuplicates();
  }
}
