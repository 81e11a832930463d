package io.echogram.analysis.measure;

import io.echogram.schemas.rows.Rows;
import java.util.Arrays;
import java.util.List;

/**
 * Rows found by their first one to four columns, whose other columns are folded together. Every
 * aggregate is one of these, so all can be stored, merged and gathered from partitions alike.
 */
public final class Cells {
  /** How two values of a column become one. */
  public enum Fold {
    SUM(0),
    MIN(Long.MAX_VALUE),
    MAX(Long.MIN_VALUE),
    /** The column holds the bits of a double. */
    REAL_SUM(0);

    private final long empty;

    Fold(long empty) {
      this.empty = empty;
    }
  }

  private static final int MOST_VALUES = 12 << 20;

  private static final int SPARSE_SLOTS = 1 << 16;

  private final int keys;
  private final int width;
  private final Fold[] folds;
  private final long[] blank;
  private final Rows rows;
  private long[] values;

  /** Row number plus one; 0 is free. */
  private int[] slots = new int[256];

  /** A hash's top bits choose its slot, since only they depend on every bit of the keys. */
  private int unusedBits = Long.numberOfLeadingZeros(slots.length - 1);

  public Cells(int keys, List<Fold> folds) {
    this.keys = keys;
    this.folds = folds.toArray(Fold[]::new);
    width = keys + folds.size();
    blank = new long[width];
    for (int i = 0; i < folds.size(); i++) {
      blank[keys + i] = folds.get(i).empty;
    }
    rows = new Rows(width);
    values = rows.array();
  }

  /** The cells in the order they were made. */
  public Rows rows() {
    return rows;
  }

  public int size() {
    return rows.size();
  }

  public int at(long a) {
    return at(a, 0, 0, 0);
  }

  public int at(long a, long b) {
    return at(a, b, 0, 0);
  }

  public int at(long a, long b, long c) {
    return at(a, b, c, 0);
  }

  /** The row with these keys, made if need be. Keys beyond the last must be 0. */
  public int at(long a, long b, long c, long d) {
    int slot = slotOf(a, b, c, d);
    return slots[slot] != 0 ? slots[slot] - 1 : make(slot, a, b, c, d);
  }

  /** The row with these keys, or -1. */
  public int find(long a, long b, long c, long d) {
    return slots[slotOf(a, b, c, d)] - 1;
  }

  public long get(int row, int column) {
    return values[row * width + column];
  }

  public void set(int row, int column, long value) {
    values[row * width + column] = value;
  }

  public void add(int row, int column, long value) {
    values[row * width + column] += value;
  }

  public void min(int row, int column, long value) {
    int at = row * width + column;
    values[at] = Math.min(values[at], value);
  }

  public void max(int row, int column, long value) {
    int at = row * width + column;
    values[at] = Math.max(values[at], value);
  }

  public void addReal(int row, int column, double value) {
    int at = row * width + column;
    values[at] = Double.doubleToLongBits(Double.longBitsToDouble(values[at]) + value);
  }

  /** Folds in a row of the same shape, with {@code first} in place of its first key. */
  public void merge(Rows from, int row, long first) {
    long[] source = from.array();
    int base = row * width;
    int into =
        at(
            first,
            keys > 1 ? source[base + 1] : 0,
            keys > 2 ? source[base + 2] : 0,
            keys > 3 ? source[base + 3] : 0);
    fold(into, source, base + keys);
  }

  /** Folds into a row the values that stand in {@code source} from {@code offset} on. */
  public void fold(int row, long[] source, int offset) {
    int at = row * width + keys;
    for (int i = 0; i < folds.length; i++, at++) {
      long value = source[offset + i];
      Fold fold = folds[i];
      if (fold == Fold.SUM) {
        values[at] += value;
      } else if (fold == Fold.MIN) {
        values[at] = Math.min(values[at], value);
      } else if (fold == Fold.MAX) {
        values[at] = Math.max(values[at], value);
      } else {
        addReal(row, keys + i, Double.longBitsToDouble(value));
      }
    }
  }

  public void clear() {
    if (!rows.isEmpty()) {
      rows.clear();
      Arrays.fill(slots, 0);
    }
  }

  /**
   * The factors are the fractions of the golden ratio and of the roots of 2, 3 and 7, whose
   * multiples spread evenly. Powers of one factor do not: they took 40 probes for ids in a row.
   */
  private static long hash(long a, long b, long c, long d) {
    return a * 0x9E3779B97F4A7C15L
        + b * 0x6A09E667F3BCC909L
        + c * 0xBB67AE8584CAA73BL
        + d * 0xA54FF53A5F1D36F1L;
  }

  private int slotOf(long a, long b, long c, long d) {
    int[] table = slots;
    long[] all = values;
    int count = keys;
    for (int slot = (int) (hash(a, b, c, d) >>> unusedBits); ; slot++) {
      slot &= table.length - 1;
      int base = (table[slot] - 1) * width;
      if (base < 0
          || (all[base] == a
              && (count < 2 || all[base + 1] == b)
              && (count < 3 || all[base + 2] == c)
              && (count < 4 || all[base + 3] == d))) {
        return slot;
      }
    }
  }

  private int make(int slot, long a, long b, long c, long d) {
    if ((long) rows.size() * width > MOST_VALUES) {
      throw new TooLargeException("it needs more than " + rows.size() + " aggregates at once");
    }
    int row = rows.add(blank);
    values = rows.array();
    int base = row * width;
    values[base] = a;
    if (keys > 1) {
      values[base + 1] = b;
    }
    if (keys > 2) {
      values[base + 2] = c;
    }
    if (keys > 3) {
      values[base + 3] = d;
    }
    slots[slot] = row + 1;
    // A second probe costs more than a sparse table does, as long as that fits the cache.
    if (rows.size() * (slots.length < SPARSE_SLOTS ? 8 : 2) > slots.length) {
      grow();
    }
    return row;
  }

  private void grow() {
    slots = new int[slots.length * (slots.length < SPARSE_SLOTS ? 4 : 2)];
    unusedBits = Long.numberOfLeadingZeros(slots.length - 1);
    for (int row = 0; row < rows.size(); row++) {
      // All keys differ, so none need be compared.
      int slot = (int) (hash(key(row, 0), key(row, 1), key(row, 2), key(row, 3)) >>> unusedBits);
      while (slots[slot] != 0) {
        slot = (slot + 1) & (slots.length - 1);
      }
      slots[slot] = row + 1;
    }
  }

  private long key(int row, int column) {
    return column < keys ? get(row, column) : 0;
  }
}
