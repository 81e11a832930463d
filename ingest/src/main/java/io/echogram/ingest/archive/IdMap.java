package io.echogram.ingest.archive;

import org.jspecify.annotations.Nullable;

/** A map from sparse ids that does not box them: nearly every event looks one up. */
public final class IdMap<V> {
  private long[] keys = new long[4];
  private @Nullable Object[] values = new Object[4];
  private int size;

  @SuppressWarnings("unchecked")
  public @Nullable V get(long key) {
    return (V) values[find(key)];
  }

  public void put(long key, V value) {
    int at = find(key);
    if (values[at] == null) {
      size++;
    }
    keys[at] = key;
    values[at] = value;
    if (2 * size > keys.length) {
      grow();
    }
  }

  @SuppressWarnings("unchecked")
  @Nullable V remove(long key) {
    int gap = find(key);
    V removed = (V) values[gap];
    if (removed == null) {
      return null;
    }
    size--;
    // Move up the entries that had to probe past the gap.
    int mask = keys.length - 1;
    for (int at = (gap + 1) & mask; values[at] != null; at = (at + 1) & mask) {
      if (((at - hash(keys[at])) & mask) >= ((at - gap) & mask)) {
        keys[gap] = keys[at];
        values[gap] = values[at];
        gap = at;
      }
    }
    values[gap] = null;
    return removed;
  }

  private static int hash(long key) {
    return (int) ((key * 0x9e3779b97f4a7c15L) >>> 37);
  }

  private int find(long key) {
    int mask = keys.length - 1;
    int at = hash(key) & mask;
    while (keys[at] != key && values[at] != null) {
      at = (at + 1) & mask;
    }
    return at;
  }

  private void grow() {
    long[] oldKeys = keys;
    @Nullable Object[] oldValues = values;
    keys = new long[2 * oldKeys.length];
    values = new Object[keys.length];
    for (int i = 0; i < oldKeys.length; i++) {
      if (oldValues[i] != null) {
        int at = find(oldKeys[i]);
        keys[at] = oldKeys[i];
        values[at] = oldValues[i];
      }
    }
  }
}
