package io.echogram.cli.broker;

import io.echogram.schemas.BadInputException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.kafka.common.KafkaException;

/** Tries ports before they are needed, since a broker takes seconds to start and to stop again. */
public final class Ports {
  /** Also the user's own choices, and the ports that a system other than Linux cannot hold. */
  private static final Set<Integer> RESERVED = ConcurrentHashMap.newKeySet();

  /**
   * The system offers a port to any process until somebody binds it. These sockets are bound and
   * never listen, so Linux lets the server that is meant bind the same port.
   */
  private static final Set<Socket> HELD = ConcurrentHashMap.newKeySet();

  private static final boolean CAN_HOLD = "Linux".equals(System.getProperty("os.name"));

  private Ports() {}

  /** Keeps a port from being given out as a free one. */
  public static void reserve(int port) {
    RESERVED.add(port);
  }

  /** Reserves the port, or a free one for 0, and gives it. */
  public static int requireFree(InetAddress address, int port, String option) {
    if (port < 0 || port > 65_535) {
      throw new BadInputException(option + " must be from 0 to 65535");
    }
    try {
      return take(address, port);
    } catch (IOException e) {
      throw new KafkaException(
          "cannot listen on %s:%s (%s): choose another with %s"
              .formatted(address.getHostAddress(), port, e.getMessage(), option));
    }
  }

  /** Reserves a free port on loopback, and gives it. */
  public static int free() {
    try {
      return take(InetAddress.getLoopbackAddress(), 0);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static int take(InetAddress address, int port) throws IOException {
    while (true) {
      Socket holder = new Socket();
      holder.setReuseAddress(true);
      holder.bind(new InetSocketAddress(address, port));
      int taken = holder.getLocalPort();
      if (CAN_HOLD) {
        HELD.add(holder);
      } else {
        holder.close();
      }
      if (RESERVED.add(taken) || port != 0) {
        return taken;
      }
    }
  }
}
