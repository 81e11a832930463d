package io.echogram.schemas.rows;

import java.util.function.Consumer;
import java.util.function.UnaryOperator;

/** Rows that are still in the form that {@link Packing} describes. */
public final class Packed {
  /** So few stay in the processor's cache between being unpacked and being used. */
  private static final int BLOCK_ROWS = 256;

  private final byte[] bytes;
  private final int offset;
  private final UnaryOperator<Rows> finish;

  public Packed(byte[] bytes, int offset) {
    this(bytes, offset, UnaryOperator.identity());
  }

  private Packed(byte[] bytes, int offset, UnaryOperator<Rows> finish) {
    this.bytes = bytes;
    this.offset = offset;
    this.finish = finish;
  }

  /** The same rows, each changed as it is unpacked. */
  public Packed map(UnaryOperator<Rows> change) {
    return new Packed(bytes, offset, rows -> change.apply(finish.apply(rows)));
  }

  public Rows unpack() {
    return finish.apply(Packing.unpack(bytes, offset));
  }

  /** Likewise, into empty rows if those are as wide. */
  public Rows unpack(Rows spare) {
    return finish.apply(Packing.unpack(bytes, offset, spare));
  }

  /** Shows the rows a few at a time. Each block is written over by the next. */
  public void forEachBlock(Consumer<Rows> visitor) {
    Unpacker unpacker = new Unpacker(bytes, offset);
    Rows block = new Rows(unpacker.width(), Math.min(BLOCK_ROWS, unpacker.left()));
    while (unpacker.left() > 0) {
      block.clear();
      unpacker.addTo(block, Math.min(BLOCK_ROWS, unpacker.left()));
      visitor.accept(finish.apply(block));
    }
  }
}
