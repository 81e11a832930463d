package io.echogram.processor.store;

import java.nio.ByteBuffer;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * The writes of one step, held back so that they reach the store together: a query sees all of a
 * batch or none, and a batch that turns out to be damaged leaves no trace.
 */
public final class Changes {
  private final Partition store;
  private final Map<ByteBuffer, byte @Nullable []> writes = new LinkedHashMap<>();

  public Changes(Partition store) {
    this.store = store;
  }

  /** The store as it was before these changes. */
  Partition before() {
    return store;
  }

  byte @Nullable [] get(byte[] key) {
    ByteBuffer wrapped = ByteBuffer.wrap(key);
    return writes.containsKey(wrapped) ? writes.get(wrapped) : store.get(key);
  }

  /** Null deletes. */
  public void put(byte[] key, byte @Nullable [] value) {
    writes.put(ByteBuffer.wrap(key), value);
  }

  /** Hands over the writes, and forgets them. */
  @SuppressWarnings("ByteBufferBackingArray") // Each wraps a whole array.
  public void drain(BiConsumer<byte[], byte @Nullable []> writer) {
    writes.forEach((key, value) -> writer.accept(key.array(), value));
    writes.clear();
  }

  /** The length of the longest value. */
  public int longest() {
    return writes.values().stream()
        .mapToInt(value -> value == null ? 0 : value.length)
        .max()
        .orElse(0);
  }
}
