package io.echogram.server.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.echogram.processor.store.Partition;
import io.echogram.processor.store.UnavailableException;
import io.echogram.schemas.BadInputException;
import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.net.URI;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.function.BiPredicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A partition read through a server. Anything short of a whole answer is a failure, and so is an
 * answer from another store than the first one's.
 */
public final class RemotePartition implements Partition {
  private interface Reading<T> {
    T from(DataInputStream body) throws IOException;
  }

  private final ApiClient server;
  private final String path;
  private volatile long lease;

  private RemotePartition(URI server, @Nullable Token token, String path) {
    this.server = new ApiClient(server, token);
    this.path = path;
  }

  /** All the partitions that a server answers for. */
  public static List<Partition> allOf(URI server, @Nullable Token token) {
    String count =
        new RemotePartition(server, token, PartitionRoutes.ANY)
            .ask("", body -> new String(body.readNBytes(8), UTF_8));
    if (!count.matches("\\d{1,6}")) {
      throw new BadInputException(server + " is not an Echogram server");
    }
    return IntStream.range(0, Integer.parseInt(count))
        .<Partition>mapToObj(
            number -> new RemotePartition(server, token, PartitionRoutes.ANY + "/" + number))
        .toList();
  }

  static Partition heldBy(URI peer, @Nullable Token token, String installation, int number) {
    return new RemotePartition(
        peer, token, PartitionRoutes.OWN.replace("{id}", installation) + "/" + number);
  }

  @Override
  public byte @Nullable [] get(byte[] key) {
    return ask("/value?key=" + HexFormat.of().formatHex(key), RemotePartition::next).orElse(null);
  }

  @Override
  public void scan(byte[] prefix, BiPredicate<byte[], byte[]> visitor) {
    ask(
        "/entries?key=" + HexFormat.of().formatHex(prefix),
        body -> {
          Optional<byte[]> key = next(body);
          while (key.isPresent() && visitor.test(key.get(), next(body).orElseThrow())) {
            key = next(body);
          }
          return key;
        });
  }

  @Override
  public long lease() {
    return lease;
  }

  private static Optional<byte[]> next(DataInputStream in) throws IOException {
    int length = in.readInt();
    if (length == PartitionRoutes.END) {
      return Optional.empty();
    }
    byte[] bytes = new byte[length];
    in.readFully(bytes);
    return Optional.of(bytes);
  }

  private <T> T ask(String what, Reading<T> reading) {
    return server.ask(
        "GET",
        path + what,
        (answer, body) -> {
          long now = answer.getHeaderFieldLong(PartitionRoutes.LEASE, 0);
          if (lease != 0 && lease != now) {
            throw new UnavailableException("a partition moved or was restored while it was read");
          }
          lease = now;
          return reading.from(new DataInputStream(new BufferedInputStream(body)));
        });
  }
}
