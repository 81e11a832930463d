package io.echogram.server.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import jakarta.servlet.ServletOutputStream;
import jakarta.servlet.WriteListener;
import java.io.IOException;
import org.junit.jupiter.api.Test;

class ClientStreamTest {
  private static final class Client extends ServletOutputStream {
    final StringBuilder got = new StringBuilder();
    boolean ready = true;
    boolean gone;

    @Override
    public boolean isReady() {
      return ready;
    }

    @Override
    public void setWriteListener(WriteListener listener) {}

    @Override
    public void write(int value) throws IOException {
      if (gone) {
        throw new IOException("broken pipe");
      }
      got.append((char) value);
    }
  }

  private final Client client = new Client();
  private final ClientStream stream = new ClientStream(client);

  @Test
  void aSlowClientSkipsToTheLastEventBeforeItsStreamCloses() {
    stream.send("first ".getBytes(UTF_8));
    client.ready = false;
    stream.send("second ".getBytes(UTF_8));
    stream.send("last".getBytes(UTF_8));
    stream.heartbeat();
    stream.end();
    assertThat(stream.closed()).isNotDone();

    client.ready = true;
    stream.onWritePossible();

    assertThat(client.got).hasToString("first last");
    assertThat(stream.closed()).isDone();
  }

  @Test
  void aHeartbeatFindsOutThatTheClientIsGone() {
    stream.heartbeat();
    assertThat(client.got).hasToString(":\n\n");
    assertThat(stream.closed()).isNotDone();

    client.gone = true;
    stream.heartbeat();

    assertThat(stream.closed()).isDone();
  }
}
