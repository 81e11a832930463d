package io.echogram.processor.store;

import java.util.Arrays;
import java.util.function.BiPredicate;
import org.jspecify.annotations.Nullable;

/** Reads the state store of one partition, wherever it is. */
public interface Partition {
  /** Throws to refuse a read. */
  interface Check {
    void accept(byte @Nullable [] value);
  }

  byte @Nullable [] get(byte[] key);

  /**
   * Shows the visitor each key with this prefix and its value, in order and as of one moment, until
   * it answers false.
   */
  void scan(byte[] prefix, BiPredicate<byte[], byte[]> visitor);

  /** The same, from one of those keys on. */
  default void scan(byte[] prefix, byte[] from, BiPredicate<byte[], byte[]> visitor) {
    scan(prefix, (key, value) -> Arrays.compareUnsigned(key, from) < 0 || visitor.test(key, value));
  }

  /**
   * The same partition, where each read is followed by one of a key. The check gets that key's
   * value before the caller gets anything.
   */
  default Partition checking(byte[] key, Check check) {
    return new CheckedPartition(this, key, check);
  }

  /**
   * Tells the store that has been read from any other that serves the partition before or after it.
   */
  default long lease() {
    return 0;
  }
}
