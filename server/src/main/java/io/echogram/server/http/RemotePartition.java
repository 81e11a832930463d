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
import java.util.concurrent.atomic.AtomicLong;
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

  private record Checking(String key, Check check) {}

  private final ApiClient server;
  private final String path;
  private final AtomicLong lease;
  private final @Nullable Checking checking;

  private RemotePartition(URI server, @Nullable Token token, String path) {
    this(new ApiClient(server, token), path, new AtomicLong(), null);
  }

  private RemotePartition(
      ApiClient server, String path, AtomicLong lease, @Nullable Checking checking) {
    this.server = server;
    this.path = path;
    this.lease = lease;
    this.checking = checking;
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

  /** The key's value comes with each answer, which saves a second request. */
  @Override
  public Partition checking(byte[] key, Check check) {
    return new RemotePartition(
        server, path, lease, new Checking(HexFormat.of().formatHex(key), check));
  }

  @Override
  public long lease() {
    return lease.get();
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
        path + what + (checking == null ? "" : "&check=" + checking.key()),
        (answer, body) -> {
          long now = answer.getHeaderFieldLong(PartitionRoutes.LEASE, 0);
          long first = lease.compareAndExchange(0, now);
          if (first != 0 && first != now) {
            throw new UnavailableException("a partition moved or was restored while it was read");
          }
          DataInputStream in = new DataInputStream(new BufferedInputStream(body));
          if (checking != null) {
            checking.check().accept(next(in).orElse(null));
          }
          return reading.from(in);
        });
  }
}
