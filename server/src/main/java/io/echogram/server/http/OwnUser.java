package io.echogram.server.http;

import java.io.BufferedReader;
import java.io.IOException;
import java.net.Inet4Address;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.SocketAddress;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.Optional;

/**
 * Tells the connections of this process's user from those of other users of the machine. Linux
 * lists the owner of every socket in /proc/net/tcp and tcp6. That takes milliseconds to read, so
 * ask once for each connection.
 */
public final class OwnUser {
  private static final int STATE = 3;
  private static final int UID = 7;
  private static final int INODE = 9;
  private static final String ESTABLISHED = "01";

  /** The list is read in pieces, and can skip a line if other sockets close meanwhile. */
  private static final int READINGS = 3;

  private final Path tables;
  private final String uid;

  OwnUser(Path tables, String uid) {
    this.tables = tables;
    this.uid = uid;
  }

  /** Empty where the system cannot tell, which a connection to this process itself shows. */
  public static Optional<OwnUser> find() {
    InetAddress loopback = InetAddress.getLoopbackAddress();
    try (ServerSocket server = new ServerSocket(0, 1, loopback);
        Socket client = new Socket(loopback, server.getLocalPort())) {
      String uid =
          Integer.toUnsignedString((int) Files.getAttribute(Path.of("/proc/self"), "unix:uid"));
      OwnUser user = new OwnUser(Path.of("/proc/net"), uid);
      return !standsForOthersToo(uid)
              && user.owns(client.getLocalSocketAddress(), client.getRemoteSocketAddress())
          ? Optional.of(user)
          : Optional.empty();
    } catch (IOException | UnsupportedOperationException notLinux) {
      return Optional.empty();
    }
  }

  /** Whether the client's end of a connection is an established socket of this user. */
  public boolean owns(SocketAddress client, SocketAddress server) {
    if (!(client instanceof InetSocketAddress from && server instanceof InetSocketAddress to)) {
      return false;
    }
    try {
      for (int reading = 0; reading < READINGS; reading++) {
        Optional<String[]> socket =
            from.getAddress() instanceof Inet4Address
                ? lookUp("tcp", 4, from, to)
                : Optional.empty();
        // Java's own IPv4 connections are IPv6 sockets.
        socket = socket.isPresent() ? socket : lookUp("tcp6", 16, from, to);
        if (socket.isPresent()) {
          // A socket that its client has closed is listed as root's, whoever had it.
          String[] fields = socket.get();
          return fields[STATE].equals(ESTABLISHED)
              && !fields[INODE].equals("0")
              && fields[UID].equals(uid);
        }
      }
      return false;
    } catch (IOException e) {
      return false;
    }
  }

  private Optional<String[]> lookUp(
      String table, int addressBytes, InetSocketAddress from, InetSocketAddress to)
      throws IOException {
    String ends = ": " + listed(from, addressBytes) + " " + listed(to, addressBytes) + " ";
    try (BufferedReader lines = Files.newBufferedReader(tables.resolve(table))) {
      for (String line = lines.readLine(); line != null; line = lines.readLine()) {
        if (line.contains(ends)) {
          return Optional.of(line.strip().split(" +", -1));
        }
      }
      return Optional.empty();
    } catch (NoSuchFileException withoutIpv6) {
      return Optional.empty();
    }
  }

  /** The address as 32-bit words in the machine's byte order, and then the port. */
  private static String listed(InetSocketAddress end, int addressBytes) {
    byte[] address = end.getAddress().getAddress();
    ByteBuffer words = ByteBuffer.allocate(addressBytes).order(ByteOrder.nativeOrder());
    if (address.length < addressBytes) {
      words.putShort(10, (short) 0xFFFF);
    }
    words.put(addressBytes - address.length, address);
    HexFormat hex = HexFormat.of().withUpperCase();
    StringBuilder text = new StringBuilder();
    while (words.hasRemaining()) {
      text.append(hex.toHexDigits(words.getInt()));
    }
    return text + ":" + hex.toHexDigits((short) end.getPort());
  }

  /** A user namespace shows all the users that it does not map under one id, usually nobody's. */
  private static boolean standsForOthersToo(String uid) throws IOException {
    Path map = Path.of("/proc/self/uid_map");
    return Files.exists(map)
        && !Files.readString(map).contains("4294967295")
        && Files.readAllLines(Path.of("/proc/sys/kernel/overflowuid")).contains(uid);
  }
}
