package io.echogram.analysis.predict;

import com.carrotsearch.hppc.DoubleArrayList;
import java.util.Arrays;

/**
 * Each rank's work between the collectives that hold all ranks. Even work is the mean of each
 * phase.
 */
final class Phases {
  private final DoubleArrayList[] work;
  private final DoubleArrayList totals = new DoubleArrayList();
  private final int ranks;

  Phases(int containers, int ranks) {
    work = new DoubleArrayList[containers];
    Arrays.setAll(work, rank -> new DoubleArrayList(0));
    this.ranks = ranks;
  }

  void add(int rank, int phase, double time) {
    if (phase >= work[rank].size()) {
      work[rank].resize(phase + 1);
      totals.resize(Math.max(totals.size(), phase + 1));
    }
    work[rank].buffer[phase] += time;
    totals.buffer[phase] += time;
  }

  /**
   * The even share of a piece of a rank's work. A rank that had none gets its share with the first
   * piece of the phase.
   */
  double even(int rank, int phase, double time, boolean first) {
    double own = work[rank].get(phase);
    return totals.get(phase) / ranks * (own > 0 ? time / own : first ? 1 : 0);
  }
}
