package io.echogram.processor.topology;

import io.echogram.processor.store.Changes;
import io.echogram.processor.store.Partition;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiPredicate;
import org.apache.kafka.common.serialization.BytesSerializer;
import org.apache.kafka.common.utils.Bytes;
import org.apache.kafka.streams.KeyValue;
import org.apache.kafka.streams.state.KeyValueIterator;
import org.apache.kafka.streams.state.KeyValueStore;
import org.apache.kafka.streams.state.ReadOnlyKeyValueStore;
import org.jspecify.annotations.Nullable;

/** A partition whose state store is in this process. */
public record LocalPartition(ReadOnlyKeyValueStore<Bytes, byte[]> store) implements Partition {
  private static final BytesSerializer AS_IS = new BytesSerializer();

  @Override
  public byte @Nullable [] get(byte[] key) {
    return store.get(Bytes.wrap(key));
  }

  @Override
  public void scan(byte[] prefix, BiPredicate<byte[], byte[]> visitor) {
    try (KeyValueIterator<Bytes, byte[]> entries = store.prefixScan(Bytes.wrap(prefix), AS_IS)) {
      for (boolean more = true; more && entries.hasNext(); ) {
        KeyValue<Bytes, byte[]> entry = entries.next();
        more = visitor.test(entry.key.get(), entry.value);
      }
    }
  }

  /** One putAll is one atomic write in RocksDB. */
  static void write(Changes changes, KeyValueStore<Bytes, byte[]> store) {
    List<KeyValue<Bytes, byte[]>> writes = new ArrayList<>();
    changes.drain((key, value) -> writes.add(KeyValue.pair(Bytes.wrap(key), value)));
    store.putAll(writes);
  }
}
