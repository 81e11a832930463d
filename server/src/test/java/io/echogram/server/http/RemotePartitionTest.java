package io.echogram.server.http;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpServer;
import io.echogram.processor.store.Partition;
import io.echogram.processor.store.UnavailableException;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

@SuppressWarnings("NullAway.Init")
class RemotePartitionTest {
  private static final byte[] KEY = {1};

  private final List<String> queries = new CopyOnWriteArrayList<>();
  private HttpServer peer;
  private Partition partition;
  private volatile String body = "";
  private volatile String lease = "7";

  @BeforeEach
  void startPeer() throws IOException {
    peer = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    peer.createContext(
        "/",
        exchange -> {
          exchange.getResponseHeaders().add(PartitionRoutes.LEASE, lease);
          queries.add(exchange.getRequestURI().getQuery());
          exchange.sendResponseHeaders(200, 0);
          exchange.getResponseBody().write(HexFormat.of().parseHex(body.replace(" ", "")));
          exchange.close();
        });
    peer.start();
    URI url = URI.create("http://127.0.0.1:" + peer.getAddress().getPort());
    partition = RemotePartition.heldBy(url, null, "id", 0);
  }

  @AfterEach
  void stopPeer() {
    peer.stop(0);
  }

  @Test
  void anAnswerThatIsCutShortIsNoAnswer() {
    body = "00000001 01 00000001 2a";
    assertThatThrownBy(() -> partition.scan(KEY, (key, value) -> true))
        .isInstanceOf(UnavailableException.class);
    body = "00000002 2a";
    assertThatThrownBy(() -> partition.get(KEY)).isInstanceOf(UnavailableException.class);
    body = "";
    assertThatThrownBy(() -> partition.get(KEY)).isInstanceOf(UnavailableException.class);
  }

  @Test
  void aCheckedReadIsOneRequest() {
    List<byte[]> checked = new ArrayList<>();
    Partition checking = partition.checking(new byte[] {0}, checked::add);
    body = "00000001 07 00000001 2a ffffffff";
    assertThat(checking.get(KEY)).containsExactly(42);
    assertThat(queries).containsExactly("key=01&check=00");
    assertThat(checked).containsExactly(new byte[] {7});
  }

  @Test
  void aStoreThatWasRebuiltBetweenTwoReadsIsNotMixedWithTheOldOne() {
    body = "00000001 2a ffffffff";
    assertThat(partition.get(KEY)).containsExactly(42);
    body = "ffffffff";
    assertThat(partition.get(KEY)).isNull();
    lease = "8";
    assertThatThrownBy(() -> partition.get(KEY)).isInstanceOf(UnavailableException.class);
  }
}
