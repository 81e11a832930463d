package io.echogram.processor.store;

import java.util.BitSet;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The measures whose stored cells cover all that a partition holds of a run. One that a later
 * release adds has missed the batches before the upgrade, so it is not among them: nothing is
 * stored for it, and queries apply it to the facts. The stored value is a bit for each shelf.
 */
final class KeptMeasures {
  /** Those of release 0.1.0, which stored no such value. */
  private static final int[] FIRST_RELEASE = {
    32, 33, 34, 35, 36, 48, 49, 50, 52, 53, 54, 55, 64, 65, 80, 81, 82, 83
  };

  private KeptMeasures() {}

  static BitSet decode(byte @Nullable [] stored) {
    if (stored != null) {
      return BitSet.valueOf(stored);
    }
    BitSet shelves = new BitSet();
    IntStream.of(FIRST_RELEASE).forEach(shelves::set);
    return shelves;
  }
}
