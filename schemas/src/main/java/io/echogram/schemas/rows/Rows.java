package io.echogram.schemas.rows;

import com.carrotsearch.hppc.sorting.IndirectSort;
import java.util.Arrays;
import java.util.function.IntBinaryOperator;

/**
 * A growing table of longs in one array. Events, messages and aggregates all travel in this form,
 * so that a million of them cost no million objects.
 */
public final class Rows {
  private final int width;
  private long[] values;
  private int size;

  public Rows(int width) {
    this(width, 16);
  }

  public Rows(int width, int capacity) {
    this.width = width;
    this.values = new long[width * capacity];
  }

  public int width() {
    return width;
  }

  public int size() {
    return size;
  }

  public boolean isEmpty() {
    return size == 0;
  }

  /** The backing array, row after row, for hot loops. Adding a row may replace it. */
  public long[] array() {
    return values;
  }

  public long get(int row, int column) {
    return values[row * width + column];
  }

  /** A column that holds an id. */
  public int id(int row, int column) {
    return (int) values[row * width + column];
  }

  /** A column that holds the bits of a double. */
  public double real(int row, int column) {
    return Double.longBitsToDouble(get(row, column));
  }

  public void set(int row, int column, long value) {
    values[row * width + column] = value;
  }

  /** Adds a row, every column of which the caller must set, and gives its number. */
  public int add() {
    if ((size + 1) * width > values.length) {
      values = Arrays.copyOf(values, (size + Math.min(size + 1, size / 2 + 4096)) * width);
    }
    return size++;
  }

  public int add(long... row) {
    return add(row, 0);
  }

  public int add(Rows from, int row) {
    return add(from.values, row * width);
  }

  private int add(long[] source, int offset) {
    int row = add();
    System.arraycopy(source, offset, values, row * width, width);
    return row;
  }

  public void addAll(Rows from) {
    int count = from.size;
    int first = addRows(count);
    System.arraycopy(from.values, 0, values, first * width, count * width);
  }

  /** As {@link #add()}, for so many rows. Gives the number of the first. */
  int addRows(int count) {
    if ((size + count) * width > values.length) {
      values = Arrays.copyOf(values, (size + Math.max(size / 2, count)) * width);
    }
    size += count;
    return size - count;
  }

  public void clear() {
    size = 0;
  }

  /** Row numbers, sorted by the given columns and then by position. */
  public int[] order(int... columns) {
    // A primitive sort is several times faster, so it takes the leading columns that fit a long.
    long[] keys = new long[size];
    int rowBits = bitsFor(size);
    int packed = 0;
    for (int free = Long.SIZE - 1 - rowBits; packed < columns.length && size > 0; packed++) {
      free -= append(columns[packed], free, keys);
      if (free < 0) {
        break;
      }
    }
    for (int row = 0; row < size; row++) {
      keys[row] = keys[row] << rowBits | row;
    }
    Arrays.sort(keys);
    int[] order = new int[size];
    for (int i = 0; i < size; i++) {
      order[i] = (int) (keys[i] & ((1L << rowBits) - 1));
    }
    int[] rest = Arrays.copyOfRange(columns, packed, columns.length);
    IntBinaryOperator byRest = (a, b) -> compare(a, b, rest);
    for (int from = 0, to = 1; rest.length > 0 && from < size; from = to++) {
      while (to < size && keys[to] >>> rowBits == keys[from] >>> rowBits) {
        to++;
      }
      if (to - from > 1) {
        int[] tied = IndirectSort.mergesort(Arrays.copyOfRange(order, from, to), byRest);
        System.arraycopy(tied, 0, order, from, tied.length);
      }
    }
    return order;
  }

  /** Gives the bits that a column needs, and shifts it into the keys if so many are free. */
  private int append(int column, int free, long[] keys) {
    long min = Long.MAX_VALUE;
    long max = Long.MIN_VALUE;
    for (int at = column; at < size * width; at += width) {
      min = Math.min(min, values[at]);
      max = Math.max(max, values[at]);
    }
    int bits = bitsFor(max - min);
    for (int row = 0; bits > 0 && bits <= free && row < size; row++) {
      keys[row] = keys[row] << bits | (get(row, column) - min);
    }
    return bits;
  }

  /** Compares two rows by the given columns. */
  public int compare(int a, int b, int... columns) {
    for (int column : columns) {
      long left = get(a, column);
      long right = get(b, column);
      if (left != right) {
        return left < right ? -1 : 1;
      }
    }
    return 0;
  }

  private static int bitsFor(long range) {
    return 64 - Long.numberOfLeadingZeros(range);
  }
}
