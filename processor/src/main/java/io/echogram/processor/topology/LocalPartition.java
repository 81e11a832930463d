package io.echogram.processor.topology;

import io.echogram.processor.store.Changes;
import io.echogram.processor.store.Partition;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.BiPredicate;
import org.apache.kafka.common.utils.Bytes;
import org.apache.kafka.streams.KeyValue;
import org.apache.kafka.streams.state.KeyValueIterator;
import org.apache.kafka.streams.state.KeyValueStore;
import org.apache.kafka.streams.state.ReadOnlyKeyValueStore;
import org.jspecify.annotations.Nullable;

/** A partition whose state store is in this process. */
public record LocalPartition(ReadOnlyKeyValueStore<Bytes, byte[]> store) implements Partition {

  @Override
  public byte @Nullable [] get(byte[] key) {
    return store.get(Bytes.wrap(key));
  }

  @Override
  public void scan(byte[] prefix, BiPredicate<byte[], byte[]> visitor) {
    scan(prefix, prefix, visitor);
  }

  @Override
  public void scan(byte[] prefix, byte[] from, BiPredicate<byte[], byte[]> visitor) {
    try (KeyValueIterator<Bytes, byte[]> entries = store.range(Bytes.wrap(from), after(prefix))) {
      for (boolean more = true; more && entries.hasNext(); ) {
        KeyValue<Bytes, byte[]> entry = entries.next();
        byte[] key = entry.key.get();
        more =
            Arrays.equals(key, 0, Math.min(key.length, prefix.length), prefix, 0, prefix.length)
                && visitor.test(key, entry.value);
      }
    }
  }

  /** The least key that follows all with a prefix; null if none does. */
  static @Nullable Bytes after(byte[] prefix) {
    for (int length = prefix.length; length > 0; length--) {
      byte[] next = Arrays.copyOf(prefix, length);
      if (++next[length - 1] != 0) {
        return Bytes.wrap(next);
      }
    }
    return null;
  }

  /** One putAll is one atomic write in RocksDB. */
  static void write(Changes changes, KeyValueStore<Bytes, byte[]> store) {
    List<KeyValue<Bytes, byte[]>> writes = new ArrayList<>();
    changes.drain((key, value) -> writes.add(KeyValue.pair(Bytes.wrap(key), value)));
    store.putAll(writes);
  }
}
