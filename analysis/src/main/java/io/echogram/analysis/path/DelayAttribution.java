package io.echogram.analysis.path;

import com.carrotsearch.hppc.IntArrayList;

/**
 * Finds where a late rank spent more time than the rank that waited for it, since they were in
 * step.
 */
final class DelayAttribution {
  interface Shares {
    /** The shares add up to 1. */
    void accept(int place, double share);
  }

  /** Ranks that have not waited for so long are compared over this many pieces. */
  private static final int MOST_PIECES = 256;

  private final WorkPlaces places;
  private final IntArrayList touched = new IntArrayList();
  private final boolean[] isTouched;
  private final long[] byPlace;
  private final long[] byFunction;
  private final long[] positive;

  DelayAttribution(WorkPlaces places) {
    this.places = places;
    isTouched = new boolean[places.size()];
    byPlace = new long[places.size()];
    byFunction = new long[places.size()];
    positive = new long[places.size()];
  }

  /**
   * A function's excess is settled first, since two ranks can do the same work on different lines.
   */
  void divide(
      Blame.Delay delay, long earliest, RankTimeline late, RankTimeline waiting, Shares shares) {
    int last = late.at(delay.end() - 1);
    int waitersLast = waiting.at(delay.start() - 1);
    long from =
        Math.max(
            Math.max(earliest, delay.inStep()),
            Math.max(
                late.start(Math.max(0, last - MOST_PIECES)),
                waiting.start(Math.max(0, waitersLast - MOST_PIECES))));
    add(late, last, from, delay.end(), 1);
    add(waiting, waitersLast, from, delay.start(), -1);
    long all = 0;
    for (int at = 0; at < touched.size(); at++) {
      int place = touched.get(at);
      int function = places.function(place);
      all += byPlace[place] > 0 && positive[function] == 0 ? Math.max(0, byFunction[function]) : 0;
      positive[function] += Math.max(0, byPlace[place]);
    }
    for (int at = 0; at < touched.size(); at++) {
      int place = touched.get(at);
      int function = places.function(place);
      if (byPlace[place] > 0 && byFunction[function] > 0) {
        shares.accept(
            place,
            (double) byFunction[function]
                / (double) all
                * (double) byPlace[place]
                / (double) positive[function]);
      }
    }
    if (all == 0) {
      shares.accept(Math.max(WorkPlaces.COMPUTING, late.place(last)), 1);
    }
    for (int at = 0; at < touched.size(); at++) {
      int place = touched.get(at);
      isTouched[place] = false;
      byPlace[place] = 0;
      byFunction[places.function(place)] = 0;
      positive[places.function(place)] = 0;
    }
    touched.elementsCount = 0;
  }

  private void add(RankTimeline rank, int last, long from, long to, int sign) {
    long end = to;
    for (int piece = last; end > from; piece--) {
      long start = Math.max(from, rank.start(piece));
      int place = rank.place(piece);
      if (place != RankTimeline.WAITING) {
        if (!isTouched[place]) {
          isTouched[place] = true;
          touched.add(place);
        }
        byPlace[place] += sign * (end - start);
        byFunction[places.function(place)] += sign * (end - start);
      }
      end = start;
    }
  }
}
