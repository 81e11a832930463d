package io.echogram.schemas.rows;

import static io.echogram.schemas.Values.UNKNOWN;

import java.nio.ByteBuffer;

/**
 * Rows as bytes. A byte for the width and four for the count come first. Each row is then a
 * little-endian bit mask of the columns that differ from their last known value, and for each of
 * those a varint: the zigzag difference, or 0 for UNKNOWN. Neighbouring events share most columns,
 * so a row takes about a tenth of its size in memory.
 */
public final class Packing {
  static final int HEADER_BYTES = 5;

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

  private Packing() {}

  public static byte[] pack(Rows rows, int from, int to) {
    Packer packer = new Packer(rows.width(), to - from);
    for (int row = from; row < to; row++) {
      packer.add(rows.array(), row * rows.width());
    }
    return packer.take();
  }

  /** Throws an unchecked exception, and allocates in proportion, if the bytes are damaged. */
  public static Rows unpack(byte[] packed, int offset) {
    int width = packed[offset];
    int size = ByteBuffer.wrap(packed).getInt(offset + 1);
    if (width < 1
        || width > MOST_COLUMNS
        || size < 0
        || size > Math.min(packed.length, MOST_ROWS)) {
      throw new IllegalArgumentException("damaged rows: " + size + " of width " + width);
    }
    // The room to spare lets the matcher add the ends that were waiting without a copy.
    Rows rows = new Rows(width, size + size / 32);
    long[] last = new long[width];
    int at = offset + HEADER_BYTES;
    for (int row = 0; row < size; row++) {
      at = readRow(packed, at, rows.array(), rows.add() * width, last);
    }
    return rows;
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
