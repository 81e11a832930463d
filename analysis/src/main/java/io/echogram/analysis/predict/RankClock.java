package io.echogram.analysis.predict;

import io.echogram.schemas.Values;
import java.util.Arrays;
import java.util.BitSet;

/** How far one rank has come in a {@link TimedReplay}. The arrays are by change. */
final class RankClock {
  long recorded;
  final long[] changed;

  /** The time in polls and probes that may yet prove to be waiting. */
  final long[] polling;

  /** The sites of those calls, and whether one was a probe. */
  final BitSet polled = new BitSet();

  boolean probed;
  long spins;
  int begun;

  // The piece of work that is under way, under the change that resizes it.
  int phase;
  int pieces;
  int lastSite = Values.NONE;
  double piece;

  RankClock(long born, int changes) {
    recorded = born;
    changed = new long[changes];
    polling = new long[changes];
    Arrays.fill(changed, born);
  }

  /** Ends the polling, which either took its time or was waiting. */
  void stopPolling(boolean waiting) {
    if (polling[0] > 0) {
      for (int change = 0; change < changed.length; change++) {
        changed[change] += waiting ? 0 : polling[change];
        polling[change] = 0;
      }
      polled.clear();
      probed = false;
    }
  }
}
