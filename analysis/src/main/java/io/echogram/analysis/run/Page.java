package io.echogram.analysis.run;

import io.echogram.schemas.rows.Packed;
import io.echogram.schemas.rows.Rows;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;

/**
 * Some rows of a shelf, which are read only if their span of time is wanted.
 *
 * @param first no time in the rows is earlier
 * @param last nor later
 * @param width of the windows that cells were gathered in
 */
public record Page(long first, long last, long width, Supplier<Packed> packed) {
  public Rows rows() {
    return packed.get().unpack();
  }

  /** Shows the rows a few at a time. Each block is written over by the next. */
  public void forEachBlock(Consumer<Rows> visitor) {
    packed.get().forEachBlock(visitor);
  }

  /** The same page, with each row changed as it is read. */
  public Page map(UnaryOperator<Rows> change) {
    return new Page(first, last, width, () -> packed.get().map(change));
  }

  public boolean overlaps(long from, long to) {
    return last >= from && first < to;
  }
}
