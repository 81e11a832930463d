package io.echogram.cli.broker;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.echogram.server.http.OwnUser;
import io.echogram.server.http.Token;
import java.io.DataInputStream;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.StandardSocketOptions;
import java.nio.ByteBuffer;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.util.concurrent.locks.LockSupport;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.message.SaslAuthenticateRequestData;
import org.apache.kafka.common.message.SaslHandshakeRequestData;
import org.apache.kafka.common.requests.AbstractRequest;
import org.apache.kafka.common.requests.RequestHeader;
import org.apache.kafka.common.requests.SaslAuthenticateRequest;
import org.apache.kafka.common.requests.SaslHandshakeRequest;
import org.apache.kafka.common.utils.Utils;
import org.slf4j.LoggerFactory;

/**
 * Lets one user's plain Kafka clients reach a broker that demands a login. It takes their
 * connections, logs in for them and passes the bytes on. It closes those of other users unread.
 *
 * <p>Kafka's own plug-ins cannot do this. A principal builder is not told the client's port, and
 * neither is the authorizer for a request that the broker forwards to its controller.
 */
final class OwnerRelay implements AutoCloseable {
  private static final int BUFFER_BYTES = 128 << 10;
  private static final short SASL_VERSION = 1;

  private final ServerSocketChannel listener;
  private final InetSocketAddress broker;
  private final Token password;
  private final OwnUser owner;

  private OwnerRelay(
      ServerSocketChannel listener, InetSocketAddress broker, Token password, OwnUser owner) {
    this.listener = listener;
    this.broker = broker;
    this.password = password;
    this.owner = owner;
  }

  static OwnerRelay start(
      InetSocketAddress address, InetSocketAddress broker, Token password, OwnUser owner) {
    try {
      OwnerRelay relay =
          new OwnerRelay(ServerSocketChannel.open().bind(address), broker, password, owner);
      inBackground(relay::accept);
      return relay;
    } catch (IOException e) {
      throw new KafkaException("cannot listen on " + address + ": " + e.getMessage(), e);
    }
  }

  /** The connections end when the broker closes its side. */
  @Override
  public void close() {
    Utils.closeQuietly(listener, "the relay");
  }

  private void accept() {
    while (listener.isOpen()) {
      try {
        SocketChannel client = listener.accept();
        if (owner.owns(
            client.socket().getRemoteSocketAddress(), client.socket().getLocalSocketAddress())) {
          inBackground(() -> serve(client));
        } else {
          client.close();
        }
      } catch (IOException e) {
        // It is closed, or the process is out of file descriptors for now.
        LockSupport.parkNanos(100_000_000);
      }
    }
  }

  private void serve(SocketChannel client) {
    try (client;
        SocketChannel server = SocketChannel.open(broker)) {
      client.setOption(StandardSocketOptions.TCP_NODELAY, true);
      server.setOption(StandardSocketOptions.TCP_NODELAY, true);
      logIn(server);
      inBackground(() -> copy(client, server));
      copy(server, client);
    } catch (IOException e) {
      LoggerFactory.getLogger(OwnerRelay.class).info("could not connect a client to Kafka", e);
    }
  }

  /** A broker that refuses a login closes the connection, so its answers need no reading. */
  private void logIn(SocketChannel server) throws IOException {
    ask(
        server,
        new SaslHandshakeRequest(
            new SaslHandshakeRequestData().setMechanism(Login.MECHANISM), SASL_VERSION));
    byte[] login = ("\0" + Login.USER + "\0" + password.reveal()).getBytes(UTF_8);
    ask(
        server,
        new SaslAuthenticateRequest(
            new SaslAuthenticateRequestData().setAuthBytes(login), SASL_VERSION));
  }

  private static void ask(SocketChannel server, AbstractRequest request) throws IOException {
    ByteBuffer body =
        request.serializeWithHeader(new RequestHeader(request.apiKey(), SASL_VERSION, "relay", 0));
    server.write(
        ByteBuffer.allocate(Integer.BYTES + body.remaining())
            .putInt(body.remaining())
            .put(body)
            .flip());
    DataInputStream answer = new DataInputStream(server.socket().getInputStream());
    answer.skipNBytes(answer.readInt());
  }

  /** Passes the end on too, so that Kafka still takes the last requests of a client that left. */
  private static void copy(SocketChannel from, SocketChannel to) {
    ByteBuffer buffer = ByteBuffer.allocate(BUFFER_BYTES);
    try {
      try {
        while (from.read(buffer.clear()) >= 0) {
          for (buffer.flip(); buffer.hasRemaining(); ) {
            to.write(buffer);
          }
        }
      } finally {
        to.shutdownOutput();
      }
    } catch (IOException e) {
      // One side has gone, and the other sees the end of its stream.
    }
  }

  private static void inBackground(Runnable work) {
    Thread thread = new Thread(work, "echogram-relay");
    thread.setDaemon(true);
    thread.start();
  }
}
