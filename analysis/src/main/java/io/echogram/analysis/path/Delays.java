package io.echogram.analysis.path;

import com.carrotsearch.hppc.IntLongHashMap;
import io.echogram.analysis.fact.Wait;

/**
 * Delays of one rank before one call, taken together. Samples tell what a function takes over many
 * short stretches, and not in each, so one delay alone would blame whatever runs most.
 */
final class Delays {
  final int cause;

  /** Where the rank was as it came; blamed if it did nothing more than the others. */
  final int lastPlace;

  /** By place, how much longer the rank was there than those that waited. */
  final IntLongHashMap excess = new IntLongHashMap();

  final double[] byKind = new double[Wait.KINDS.size()];
  long direct;

  Delays(int cause, int lastPlace) {
    this.cause = cause;
    this.lastPlace = lastPlace;
  }

  void add(Blame.Delay delay) {
    direct += delay.direct();
    for (int kind = 0; kind < byKind.length; kind++) {
      byKind[kind] += delay.byKind()[kind];
    }
  }
}
