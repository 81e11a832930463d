package io.echogram.schemas.rows;

import static io.echogram.schemas.Values.UNKNOWN;

import java.nio.ByteBuffer;

/** Reads rows, some at a time, from the form that {@link Packing} describes. */
final class Unpacker {
  private static final int MOST_COLUMNS = Integer.SIZE;
  private static final int MOST_ROWS = 1 << 18;

  // Integer.numberOfTrailingZeros is five branches in quick-compiled code.
  private static final int DE_BRUIJN = 0x077CB531;
  private static final int[] LOWEST_BIT = new int[Integer.SIZE];

  static {
    for (int bit = 0; bit < Integer.SIZE; bit++) {
      LOWEST_BIT[(DE_BRUIJN << bit) >>> 27] = bit;
    }
  }

  private final byte[] in;
  private final long[] last;
  private int position;
  private int left;

  Unpacker(byte[] packed, int offset) {
    int width = packed[offset];
    left = ByteBuffer.wrap(packed).getInt(offset + 1);
    if (width < 1
        || width > MOST_COLUMNS
        || left < 0
        || left > Math.min(packed.length, MOST_ROWS)) {
      throw new IllegalArgumentException("damaged rows: " + left + " of width " + width);
    }
    in = packed;
    last = new long[width];
    position = offset + Packing.HEADER_BYTES;
  }

  int width() {
    return last.length;
  }

  /** How many rows are yet to be read. */
  int left() {
    return left;
  }

  void addTo(Rows rows, int count) {
    int width = last.length;
    int base = rows.addRows(count) * width;
    long[] values = rows.array();
    int at = position;
    for (int end = base + count * width; base < end; base += width) {
      at = readRow(in, at, values, base, last);
    }
    position = at;
    left -= count;
  }

  private static int readRow(byte[] in, int from, long[] values, int base, long[] last) {
    int at = from;
    int changed = 0;
    for (int bit = 0; bit < last.length; bit += 8) {
      changed |= (in[at++] & 0xFF) << bit;
    }
    System.arraycopy(last, 0, values, base, last.length);
    for (; changed != 0; changed &= changed - 1) {
      int column = LOWEST_BIT[((changed & -changed) * DE_BRUIJN) >>> 27];
      byte part = in[at++];
      long code = part & 0x7F;
      for (int shift = 7; part < 0; shift += 7) {
        part = in[at++];
        code |= (part & 0x7FL) << shift;
      }
      long value = last[column] + ((code >>> 1) ^ -(code & 1));
      last[column] = value;
      values[base + column] = code == 0 ? UNKNOWN : value;
    }
    return at;
  }
}
