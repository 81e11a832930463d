package io.echogram.processor.store;

import java.util.Arrays;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BiPredicate;
import org.jspecify.annotations.Nullable;

/** {@link Partition#checking} by a second read. */
final class CheckedPartition implements Partition {
  private final Partition store;
  private final byte[] checked;
  private final Check check;

  CheckedPartition(Partition store, byte[] checked, Check check) {
    this.store = store;
    this.checked = checked;
    this.check = check;
  }

  @Override
  public byte @Nullable [] get(byte[] key) {
    byte[] value = store.get(key);
    check.accept(Arrays.equals(key, checked) ? value : store.get(checked));
    return value;
  }

  @Override
  public void scan(byte[] prefix, BiPredicate<byte[], byte[]> visitor) {
    scan(prefix, prefix, visitor);
  }

  /** A scan is as of one moment, so a check at its first entry covers all of it. */
  @Override
  public void scan(byte[] prefix, byte[] from, BiPredicate<byte[], byte[]> visitor) {
    AtomicBoolean begun = new AtomicBoolean();
    store.scan(
        prefix,
        from,
        (key, value) -> {
          if (!begun.getAndSet(true)) {
            check.accept(store.get(checked));
          }
          return visitor.test(key, value);
        });
    if (!begun.get()) {
      check.accept(store.get(checked));
    }
  }
}
