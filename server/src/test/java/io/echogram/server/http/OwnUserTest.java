package io.echogram.server.http;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.abort;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.StandardProtocolFamily;
import java.nio.ByteOrder;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class OwnUserTest {
  @ParameterizedTest
  @CsvSource({"INET, 127.0.0.1", "INET6, 127.0.0.1", "INET6, ::1"})
  void aConnectionIsThisUsersUntilItsClientCloses(StandardProtocolFamily family, String host)
      throws IOException {
    assumeTrue(Files.exists(Path.of("/proc/net/tcp6")), "needs Linux with IPv6");
    OwnUser user = OwnUser.find().orElseThrow();
    try (ServerSocket server = listen(host);
        SocketChannel client = SocketChannel.open(family)) {
      client.connect(server.getLocalSocketAddress());
      try (Socket accepted = server.accept()) {
        assertThat(user.owns(accepted.getRemoteSocketAddress(), accepted.getLocalSocketAddress()))
            .isTrue();
        client.socket().close();
        assertThat(user.owns(accepted.getRemoteSocketAddress(), accepted.getLocalSocketAddress()))
            .isFalse();
      }
    }
  }

  /** The server is root's, at port 1F90, and its end of the connection is listed first. */
  @ParameterizedTest
  @CsvSource({
    "0100007F:C000 0100007F:1F90 01, 0, 4711, true",
    "0100007F:C000 0100007F:1F90 01, 1000, 4711, false",
    "0100007F:C000 0100007F:1F90 01, 0, 0, false",
    "0100007F:C000 0100007F:1F90 05, 0, 4711, false",
    "0200007F:C000 0100007F:1F90 01, 0, 4711, false",
    "0100007F:C000 0100007F:1F91 01, 0, 4711, false"
  })
  void onlyTheClientsOwnEstablishedSocketCounts(
      String socket, int uid, int inode, boolean owned, @TempDir Path tables) throws IOException {
    assumeTrue(ByteOrder.nativeOrder().equals(ByteOrder.LITTLE_ENDIAN), "needs little-endian");
    String line = "   0: %s 00000000:00000000 00:00000000 00000000 %5d        0 %d 1\n";
    Files.writeString(
        tables.resolve("tcp"),
        line.formatted("0100007F:1F90 0100007F:C000 01", 0, 99)
            + line.formatted(socket, uid, inode));

    assertThat(
            new OwnUser(tables, "0")
                .owns(
                    new InetSocketAddress(InetAddress.getLoopbackAddress(), 0xC000),
                    new InetSocketAddress(InetAddress.getLoopbackAddress(), 0x1F90)))
        .isEqualTo(owned);
  }

  private static ServerSocket listen(String host) {
    try {
      return new ServerSocket(0, 1, InetAddress.getByName(host));
    } catch (IOException e) {
      return abort("needs the address " + host);
    }
  }
}
