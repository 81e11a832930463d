package io.echogram.analysis.predict;

import io.echogram.analysis.measure.Scope;
import io.echogram.analysis.run.Query;
import io.echogram.analysis.run.RunView;

/**
 * The part of a run in which a change is made. Times are nanoseconds.
 *
 * @param length of the part, and {@code whole} that of the run
 */
record Part(Scope scope, long length, long whole) {
  static Part of(RunView run, Query range) {
    return new Part(run.scope(range), run.duration(range), run.end() - run.start());
  }

  /** How much of a recorded span lies in the part, from 0 to 1. */
  double share(long from, long to) {
    return to > from
        ? (double) scope.overlap(from, to) / (double) (to - from)
        : scope.contains(to) ? 1 : 0;
  }

  /** What took some time up to an end changes only as far as it lies in the part. */
  long change(long end, double time, double changed) {
    return Math.round(
        changed == time ? time : time + share(end - Math.round(time), end) * (changed - time));
  }

  /**
   * The part's length with a change. The gain is measured against the replay with no change, which
   * keeps the replay's own error out of it.
   *
   * @param unchanged the whole run's length in that replay, and {@code changed} in the other
   */
  long predicted(long unchanged, long changed) {
    return Math.max(
        0,
        length
            - Math.round(
                (double) (unchanged - changed) * (double) whole / (double) Math.max(1, unchanged)));
  }

  /** The part's length in a replay with no change. */
  long replayed(long unchanged) {
    return Math.round((double) length * (double) unchanged / (double) Math.max(1, whole));
  }
}
