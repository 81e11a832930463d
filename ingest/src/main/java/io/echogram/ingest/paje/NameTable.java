package io.echogram.ingest.paje;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/**
 * A map whose keys are fields of the current line. Aliases are nearly always short, and one of up
 * to seven bytes is looked up as a number, without allocating.
 */
final class NameTable<T> {
  private static final int SHORT = 7;
  private static final int SPARSE_SLOTS = 1 << 10;

  /** Random, so that no trace can be made to collide. No result depends on it. */
  private static final long SPREAD = ThreadLocalRandom.current().nextLong() | 1;

  private long[] keys = new long[2];

  /**
   * Each key's place among the values. Were those in the order of the keys, collecting garbage
   * would jump all over a million of them.
   */
  private int[] places = new int[2];

  /** The first stands for no value. */
  private @Nullable Object[] values = new Object[2];

  private int shift = Long.SIZE - 1;
  private int size;
  private final Map<String, T> longNames = new HashMap<>();

  @SuppressWarnings("unchecked")
  @Nullable T get(PajeLines line, int field) {
    int start = line.from[field];
    int end = line.to[field];
    if (end - start > SHORT) {
      return longNames.get(new String(line.bytes, start, end - start, ISO_8859_1));
    }
    return (T) values[places[slot(pack(line.bytes, start, end))]];
  }

  void put(PajeLines line, int field, T value) {
    put(line.bytes, line.from[field], line.to[field], value);
  }

  void put(String name, T value) {
    put(name.getBytes(ISO_8859_1), 0, name.length(), value);
  }

  private void put(byte[] bytes, int start, int end, T value) {
    if (end - start > SHORT) {
      longNames.put(new String(bytes, start, end - start, ISO_8859_1), value);
      return;
    }
    long key = pack(bytes, start, end);
    int slot = slot(key);
    if (keys[slot] == 0) {
      keys[slot] = key;
      places[slot] = ++size;
      values = size < values.length ? values : Arrays.copyOf(values, 2 * size);
    }
    values[places[slot]] = value;
    // A second probe costs more than a sparse table does, as long as that is small.
    if (size * (keys.length < SPARSE_SLOTS ? 8 : 2) > keys.length) {
      grow();
    }
  }

  /** The leading 1 tells lengths apart, and keeps 0 for a free slot. */
  private static long pack(byte[] bytes, int start, int end) {
    if (end - start == 1 || end - start == 2) {
      // Most aliases are such, and a loop would mispredict their length.
      return (bytes[start] & 0xFF) | (bytes[end - 1] & 0xFF) << 8 | (long) (end - start) << 60;
    }
    long key = 1;
    for (int at = end - 1; at >= start; at--) {
      key = key << 8 | (bytes[at] & 0xFF);
    }
    return key;
  }

  private int slot(long key) {
    long[] all = keys;
    long mixed = key * 0x9E3779B97F4A7C15L;
    int slot = (int) (((mixed ^ (mixed >>> 32)) * SPREAD) >>> shift);
    while (all[slot] != key && all[slot] != 0) {
      slot = (slot + 1) & (all.length - 1);
    }
    return slot;
  }

  private void grow() {
    long[] oldKeys = keys;
    int[] oldPlaces = places;
    keys = new long[2 * oldKeys.length];
    places = new int[keys.length];
    shift--;
    for (int i = 0; i < oldKeys.length; i++) {
      if (oldKeys[i] != 0) {
        int slot = slot(oldKeys[i]);
        keys[slot] = oldKeys[i];
        places[slot] = oldPlaces[i];
      }
    }
  }
}
