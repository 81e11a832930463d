package io.echogram.server.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import jakarta.servlet.ServletOutputStream;
import jakarta.servlet.WriteListener;
import java.io.IOException;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * One client's stream of events. It holds no thread and never blocks: while the client is slow, a
 * newer event takes the place of the one that waits.
 */
final class ClientStream implements WriteListener {
  private static final byte[] HEARTBEAT = ":\n\n".getBytes(UTF_8);

  private final ServletOutputStream out;
  private final CompletableFuture<Void> closed = new CompletableFuture<>();
  private byte @Nullable [] waiting;
  private boolean unflushed = true;
  private boolean ending;

  ClientStream(ServletOutputStream out) {
    this.out = out;
  }

  /** Completes when all is written after {@link #end}, or the client is gone. */
  CompletableFuture<Void> closed() {
    return closed;
  }

  void send(byte[] event) {
    synchronized (this) {
      waiting = event;
    }
    onWritePossible();
  }

  /** Keeps proxies from closing a quiet stream, and is how a vanished client is noticed. */
  void heartbeat() {
    synchronized (this) {
      waiting = waiting == null ? HEARTBEAT : waiting;
    }
    onWritePossible();
  }

  void end() {
    synchronized (this) {
      ending = true;
    }
    onWritePossible();
  }

  @Override
  public void onWritePossible() {
    try {
      if (write()) {
        closed.complete(null);
      }
    } catch (IOException | IllegalStateException e) {
      onError(e);
    }
  }

  @Override
  public void onError(Throwable clientIsGone) {
    closed.complete(null);
  }

  /** Gives true when there will be nothing more to write. */
  private synchronized boolean write() throws IOException {
    while (!closed.isDone() && out.isReady()) {
      if (waiting != null) {
        byte[] event = waiting;
        waiting = null;
        unflushed = true;
        out.write(event);
      } else if (unflushed) {
        unflushed = false;
        out.flush();
      } else {
        return ending;
      }
    }
    return false;
  }
}
