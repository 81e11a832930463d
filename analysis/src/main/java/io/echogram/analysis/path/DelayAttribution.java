package io.echogram.analysis.path;

import com.carrotsearch.hppc.IntArrayList;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * Finds where a late rank spent more time than the rank that waited for it, since they were in
 * step.
 */
final class DelayAttribution {
  interface Shares {
    /** Gives a place a share of what a rank has caused; see {@link Blame.Delay}. */
    void accept(int cause, int place, double share, long direct, double[] byKind);
  }

  /** Ranks that have not waited for so long are compared over this many entries and exits. */
  private static final int MOST_PIECES = 256;

  private final Shares shares;
  private final boolean sampled;
  private final Map<Long, Delays> together = new LinkedHashMap<>();
  private final WorkPlaces places;
  private final IntArrayList touched = new IntArrayList();
  private final boolean[] isTouched;
  private final long[] byPlace;
  private final long[] byFunction;
  private final long[] positive;

  /**
   * @param sampled whether the run has sampled functions
   */
  DelayAttribution(WorkPlaces places, boolean sampled, Shares shares) {
    this.shares = shares;
    this.sampled = sampled;
    this.places = places;
    isTouched = new boolean[places.size()];
    byPlace = new long[places.size()];
    byFunction = new long[places.size()];
    positive = new long[places.size()];
  }

  void add(Blame.Delay delay, long earliest, RankTimeline late, RankTimeline waiting) {
    int last = late.at(delay.end() - 1);
    int waitersLast = waiting.at(delay.start() - 1);
    long from =
        Math.max(
            Math.max(earliest, delay.inStep()),
            Math.max(late.back(last, MOST_PIECES), waiting.back(waitersLast, MOST_PIECES)));
    add(late, last, from, delay.end(), 1);
    add(waiting, waitersLast, from, delay.start(), -1);
    int lastPlace = Math.max(WorkPlaces.COMPUTING, late.place(last));
    if (!sampled) {
      divide(delay.cause(), lastPlace, delay.direct(), delay.byKind());
      return;
    }
    Delays delays =
        together.computeIfAbsent(
            (long) delay.cause() * places.size() + Math.max(0, late.place(late.at(delay.end()))),
            first -> new Delays(delay.cause(), lastPlace));
    delays.add(delay);
    for (int at = 0; at < touched.size(); at++) {
      delays.excess.addTo(touched.get(at), byPlace[touched.get(at)]);
    }
    clear();
  }

  /** Divides the delays that were kept to be taken together. */
  void finish() {
    for (Delays delays : together.values()) {
      for (int place : IntStream.of(delays.excess.keys().toArray()).sorted().toArray()) {
        add(place, delays.excess.get(place));
      }
      divide(delays.cause, delays.lastPlace, delays.direct, delays.byKind);
    }
  }

  /**
   * A function's excess is settled first, since two ranks can do the same work on different lines.
   */
  private void divide(int cause, int lastPlace, long direct, double[] byKind) {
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
            cause,
            place,
            (double) byFunction[function]
                / (double) all
                * (double) byPlace[place]
                / (double) positive[function],
            direct,
            byKind);
      }
    }
    if (all == 0) {
      shares.accept(cause, lastPlace, 1, direct, byKind);
    }
    clear();
  }

  private void clear() {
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
        add(place, sign * (end - start));
      }
      end = start;
    }
  }

  private void add(int place, long time) {
    if (!isTouched[place]) {
      isTouched[place] = true;
      touched.add(place);
    }
    byPlace[place] += time;
    byFunction[places.function(place)] += time;
  }
}
