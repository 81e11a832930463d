package io.echogram.processor.topology;

import io.echogram.processor.store.Partition;
import io.echogram.processor.store.UnavailableException;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.BiPredicate;
import org.jspecify.annotations.Nullable;

/**
 * The time for which one partition's store is whole and active in this process: from the end of its
 * restoration until its task is suspended.
 *
 * <p>Interactive queries alone cannot tell. After a failed transaction Kafka Streams wipes a store
 * and fills it again, and it can show that store while the instance still counts as running.
 */
public final class StoreLease {
  private final long id = ThreadLocalRandom.current().nextLong(1, Long.MAX_VALUE);
  private volatile boolean over;

  StoreLease() {}

  /** A view of the store that fails once this lease is over, even in the middle of a read. */
  public Partition guard(Partition store) {
    return new Partition() {
      @Override
      public byte @Nullable [] get(byte[] key) {
        byte[] value = store.get(key);
        check();
        return value;
      }

      @Override
      public void scan(byte[] prefix, BiPredicate<byte[], byte[]> visitor) {
        scan(prefix, prefix, visitor);
      }

      @Override
      public void scan(byte[] prefix, byte[] from, BiPredicate<byte[], byte[]> visitor) {
        check();
        store.scan(prefix, from, visitor);
        check();
      }

      @Override
      public long lease() {
        return id;
      }
    };
  }

  public boolean isOver() {
    return over;
  }

  void end() {
    over = true;
  }

  private void check() {
    if (over) {
      throw new UnavailableException("a partition is moving between instances, or being restored");
    }
  }
}
