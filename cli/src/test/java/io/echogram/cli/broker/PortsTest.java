package io.echogram.cli.broker;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;

class PortsTest {
  @Test
  void aFreePortIsNeverOneThatIsYetToBeBound() {
    IntStream.rangeClosed(1, 65_535).filter(port -> port % 7 == 0).forEach(Ports::reserve);
    InetAddress loopback = InetAddress.getLoopbackAddress();

    List<Integer> given =
        Stream.generate(() -> List.of(Ports.free(), Ports.requireFree(loopback, 0, "--port")))
            .limit(200)
            .flatMap(List::stream)
            .toList();

    assertThat(given).doesNotHaveDuplicates().noneMatch(port -> port % 7 == 0);
  }

  @Test
  @EnabledOnOs(value = OS.LINUX, disabledReason = "only Linux lets a port be held for a server")
  void theSystemOffersNobodyElseAPortThatIsYetToBeBound() throws IOException {
    InetAddress loopback = InetAddress.getLoopbackAddress();
    List<Integer> given = Stream.generate(Ports::free).limit(100).toList();

    for (int others = 0; others < 2000; others++) {
      try (ServerSocket other = new ServerSocket(0, 1, loopback)) {
        assertThat(other.getLocalPort()).isNotIn(given);
      }
    }
    try (ServerSocket meant = new ServerSocket(given.get(0), 1, loopback);
        Socket client = new Socket(loopback, given.get(0));
        Socket served = meant.accept()) {
      assertThat(served.getPort()).isEqualTo(client.getLocalPort());
    }
  }
}
