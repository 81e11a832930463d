package io.echogram.cli.broker;

import static org.assertj.core.api.Assertions.assertThat;

import java.net.InetAddress;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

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
}
