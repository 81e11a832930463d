package io.echogram.processor.store;

import java.util.function.BiPredicate;
import org.jspecify.annotations.Nullable;

/** Reads the state store of one partition, wherever it is. */
public interface Partition {
  byte @Nullable [] get(byte[] key);

  /**
   * Shows the visitor each key with this prefix and its value, in order and as of one moment, until
   * it answers false.
   */
  void scan(byte[] prefix, BiPredicate<byte[], byte[]> visitor);

  /**
   * Tells the store that has been read from any other that serves the partition before or after it.
   */
  default long lease() {
    return 0;
  }
}
