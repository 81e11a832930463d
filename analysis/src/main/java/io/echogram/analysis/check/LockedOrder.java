package io.echogram.analysis.check;

import com.carrotsearch.hppc.IntIntHashMap;
import com.carrotsearch.hppc.LongArrayList;
import io.echogram.analysis.replay.ReplayedCall;
import io.echogram.analysis.replay.Walk;
import io.echogram.analysis.run.Catalog;
import io.echogram.analysis.run.RunView;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.function.BiConsumer;

/**
 * Decides whether one of two accesses under shared locks was complete before the other began, in
 * any timing. Each rank's vector holds the latest time of each other rank that lies in its past.
 *
 * <p>Programs also synchronise through a window, with flags and locks of their own, and the values
 * are not recorded. So a rank that may have read a flag is taken to know all that was complete by
 * then. That time is the vector's first element.
 */
final class LockedOrder extends VectorClocks {
  private static final int ALL_RANKS = 0;
  private static final int MOST_FOLLOWED = 64;
  private static final int MOST_PAIRS = 250_000;
  private static final int MOST_LEARNT = 4_000_000;

  /** How far the compared clocks of two nodes are taken to be apart. */
  private static final long SKEW_NS = 1_000_000;

  private record Pair(WindowAccess earlier, WindowAccess later) {}

  private final RunView run;
  private final Catalog names;
  private final long skew;
  private final List<Pair> pairs = new ArrayList<>();
  private final IntIntHashMap places = new IntIntHashMap();

  /** By rank, the times at which it may have read a flag, in order. */
  private final Map<Integer, LongArrayList> learnt = new HashMap<>();

  private final Map<Integer, Queue<WindowAccess>> unstamped = new HashMap<>();
  private final Map<WindowAccess, long[]> stamps = new HashMap<>();
  private int timesLearnt;
  private boolean partial;

  LockedOrder(RunView run) {
    super(run.catalog());
    this.run = run;
    names = run.catalog();
    skew = Arrays.stream(names.ranks()).mapToObj(names::host).distinct().count() > 1 ? SKEW_NS : 0;
  }

  void mayLearn(int rank, long time) {
    if (timesLearnt < MOST_LEARNT) {
      timesLearnt++;
      learnt.computeIfAbsent(rank, first -> new LongArrayList()).add(time);
    }
  }

  /** Takes two accesses that conflict, at the time of the later one. */
  void ask(WindowAccess earlier, WindowAccess later) {
    if (earlier.completed <= learntBy(later.rank, later.time)) {
      return;
    }
    if (pairs.size() < MOST_PAIRS
        && timesLearnt < MOST_LEARNT
        && follow(earlier)
        && follow(later)) {
      pairs.add(new Pair(earlier, later));
    } else {
      partial = true;
    }
  }

  /** Shows the pairs that nothing orders. */
  void check(
      RecordingGaps recording,
      BiConsumer<WindowAccess, WindowAccess> racing,
      List<Finding> findings) {
    if (!pairs.isEmpty()
        && ReplayChecks.run(
            run, recording, "Races under shared locks", () -> Walk.through(run, this), findings)) {
      unstamped.keySet().forEach(rank -> stampUntil(rank, Long.MAX_VALUE));
      pairs.stream()
          .filter(pair -> !precedes(pair.earlier, pair.later))
          .filter(pair -> !precedes(pair.later, pair.earlier))
          .forEach(pair -> racing.accept(pair.earlier, pair.later));
    }
    if (partial) {
      findings.add(
          FindingKind.NOT_CHECKED.finding(
              "Races under shared locks were checked only in part.",
              "At most "
                  + Phrases.count(MOST_PAIRS, "pair")
                  + " of conflicting accesses are followed, among "
                  + MOST_FOLLOWED
                  + " ranks.",
              "Check a shorter run, or one with fewer ranks.",
              0));
    }
  }

  @Override
  public void enter(ReplayedCall call) {
    stampUntil(call.rank, call.entry);
    clocks[call.rank] = raised(clocks[call.rank], ALL_RANKS, learntBy(call.rank, call.entry));
    if (places.containsKey(call.rank)) {
      clocks[call.rank] = raised(clocks[call.rank], places.get(call.rank), call.entry);
    }
    super.enter(call);
  }

  private boolean follow(WindowAccess access) {
    if (places.size() < MOST_FOLLOWED) {
      places.putIfAbsent(access.rank, ALL_RANKS + 1 + places.size());
    }
    if (places.containsKey(access.rank) && stamps.putIfAbsent(access, NOTHING) == null) {
      unstamped
          .computeIfAbsent(
              access.rank,
              first -> new PriorityQueue<>(Comparator.comparingLong(each -> each.time)))
          .add(access);
    }
    return places.containsKey(access.rank);
  }

  private void stampUntil(int rank, long time) {
    Queue<WindowAccess> own = unstamped.get(rank);
    while (own != null && !own.isEmpty() && own.element().time < time) {
      stamps.put(own.remove(), clocks[rank]);
    }
  }

  private boolean precedes(WindowAccess one, WindowAccess other) {
    long[] known = Objects.requireNonNull(stamps.get(other));
    return one.completed <= Math.max(at(known, ALL_RANKS), at(known, places.get(one.rank)))
        || one.completed <= learntBy(other.rank, other.time);
  }

  /** Up to when a rank may have learnt of all through a window, by a time. */
  private long learntBy(int rank, long time) {
    LongArrayList times = learnt.get(rank);
    int found = times == null ? -1 : Arrays.binarySearch(times.buffer, 0, times.size(), time);
    int latest = found >= 0 ? found : -found - 2;
    return times == null || latest < 0 ? 0 : times.get(latest) + skew;
  }
}
