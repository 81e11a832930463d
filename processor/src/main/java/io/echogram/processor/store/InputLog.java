package io.echogram.processor.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.BiPredicate;
import org.jspecify.annotations.Nullable;

/**
 * What the input stage's store holds of one source. A source's batches are kept until it ends, so
 * that its names and open calls can be rebuilt after a restart; their checksums outlive them.
 */
public final class InputLog {
  /**
   * @param next the sequence number that has yet to be recorded
   * @param waitingSinceMs when a later batch first had to wait for that one; 0 if none does
   */
  public record Progress(
      String run, String source, int sources, long next, boolean ended, long waitingSinceMs) {}

  private static final byte PROGRESS = 0;
  private static final byte CHECKSUM = 1;
  private static final byte BATCH = 2;

  private final Changes changes;
  private final String run;
  private final String source;

  public InputLog(Changes changes, String run, String source) {
    this.changes = changes;
    this.run = run;
    this.source = source;
  }

  public static List<Progress> all(Partition store) {
    List<Progress> all = new ArrayList<>();
    store.scan(
        new byte[] {PROGRESS},
        (key, value) -> {
          String[] names = new String(key, 1, key.length - 1, UTF_8).split("\0", -1);
          return all.add(decode(names[0], names[1], value));
        });
    return all;
  }

  /** Removes all sources of a run. */
  public static void delete(Changes changes, String run) {
    for (byte area : new byte[] {PROGRESS, CHECKSUM, BATCH}) {
      deleteAll(changes, prefix(area, run + "\0", 0).array());
    }
  }

  public Optional<Progress> progress() {
    return Optional.ofNullable(changes.get(key(PROGRESS, 0).array()))
        .map(value -> decode(run, source, value));
  }

  public void save(Progress progress) {
    changes.put(
        key(PROGRESS, 0).array(),
        ByteBuffer.allocate(21)
            .putInt(progress.sources)
            .putLong(progress.next)
            .put((byte) (progress.ended ? 1 : 0))
            .putLong(progress.waitingSinceMs)
            .array());
  }

  /** That of a batch that has come before. */
  public OptionalInt checksum(long sequence) {
    byte[] value = changes.get(numbered(CHECKSUM, sequence));
    return value == null ? OptionalInt.empty() : OptionalInt.of(ByteBuffer.wrap(value).getInt());
  }

  public void add(long sequence, int checksum, byte[] batch) {
    changes.put(
        numbered(CHECKSUM, sequence), ByteBuffer.allocate(Integer.BYTES).putInt(checksum).array());
    addReplaceable(sequence, batch);
  }

  /** A batch without a checksum keeps its place only until another comes under its number. */
  public void addReplaceable(long sequence, byte[] batch) {
    changes.put(numbered(BATCH, sequence), batch);
  }

  public byte @Nullable [] batch(long sequence) {
    return changes.get(numbered(BATCH, sequence));
  }

  /** Shows the batches that were stored before these changes, in order, until told to stop. */
  public void batches(BiPredicate<Long, byte[]> visitor) {
    changes
        .before()
        .scan(
            key(BATCH, 0).array(),
            (key, value) ->
                visitor.test(ByteBuffer.wrap(key).getLong(key.length - Long.BYTES), value));
  }

  public void dropBatches() {
    deleteAll(changes, key(BATCH, 0).array());
  }

  private static void deleteAll(Changes changes, byte[] prefix) {
    changes
        .before()
        .scan(
            prefix,
            (key, value) -> {
              changes.put(key, null);
              return true;
            });
  }

  private static Progress decode(String run, String source, byte[] value) {
    ByteBuffer in = ByteBuffer.wrap(value);
    return new Progress(run, source, in.getInt(), in.getLong(), in.get() == 1, in.getLong());
  }

  private byte[] numbered(byte area, long sequence) {
    return key(area, Long.BYTES).putLong(sequence).array();
  }

  private ByteBuffer key(byte area, int more) {
    return prefix(area, run + "\0" + source + "\0", more);
  }

  private static ByteBuffer prefix(byte area, String names, int more) {
    byte[] bytes = names.getBytes(UTF_8);
    return ByteBuffer.allocate(1 + bytes.length + more).put(area).put(bytes);
  }
}
