package io.echogram.schemas.rows;

import org.jspecify.annotations.Nullable;

/**
 * Rows as bytes. A byte for the width and four for the count come first. Each row is then a
 * little-endian bit mask of the columns that differ from their last known value, and for each of
 * those a varint: the zigzag difference, or 0 for UNKNOWN. Neighbouring events share most columns,
 * so a row takes about a tenth of its size in memory.
 */
public final class Packing {
  static final int HEADER_BYTES = 5;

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
    return unpack(packed, offset, null);
  }

  /** Likewise, into empty rows if those are as wide. */
  public static Rows unpack(byte[] packed, Rows spare) {
    return unpack(packed, 0, spare);
  }

  static Rows unpack(byte[] packed, int offset, @Nullable Rows spare) {
    Unpacker unpacker = new Unpacker(packed, offset);
    Rows rows =
        spare != null && spare.width() == unpacker.width()
            ? spare
            : new Rows(unpacker.width(), unpacker.left());
    unpacker.addTo(rows, unpacker.left());
    return rows;
  }
}
