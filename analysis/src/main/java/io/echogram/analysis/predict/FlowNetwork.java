package io.echogram.analysis.predict;

import com.carrotsearch.hppc.IntArrayList;
import io.echogram.analysis.measure.TooLargeException;
import io.echogram.analysis.replay.Timer;
import io.echogram.schemas.Limits;
import io.echogram.schemas.Values;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import java.util.function.Consumer;

/**
 * Transfers as flows that share links by weighted max-min fairness, as in SimGrid. Say that flows A
 * and B cross a link of 10 GB/s, and another link holds B to 2 GB/s. Then A gets 8 GB/s, and 10
 * once B has ended. Times are nanoseconds.
 */
final class FlowNetwork {
  /**
   * @param weights how much of each link's capacity one unit of a flow's rate takes
   * @param penalty on a saturated link, flows have rates in inverse proportion to it
   */
  record Path(int[] links, double[] weights, double penalty) {}

  /** It opens when it ends. */
  static final class Flow extends Timer {
    private static final Path NOWHERE = new Path(new int[0], new double[0], 1);

    /** UNKNOWN until it has ended. */
    long end = Values.UNKNOWN;

    /** Breaks ties, so that no result depends on the order in which a run is read. */
    private final long order;

    private Path path = NOWHERE;
    private long start = Values.UNKNOWN;
    private double left;
    private double bound;
    private double rate;
    private long due;

    /** For the send or the collective call that has its data. */
    Flow(int rank, int ordinal) {
      order = (long) rank << Integer.SIZE | ordinal;
    }
  }

  /** Links that fill at levels this close together fill at once. */
  private static final double SAME = 1 + 1e-9;

  /**
   * Each start and end gives all flows new rates. So many rates take about a quarter of a minute.
   */
  private static final long MOST_RATES = 100_000_000;

  private final double[] capacities;
  private final PriorityQueue<Flow> starting =
      new PriorityQueue<>(
          Comparator.comparingLong((Flow flow) -> flow.start)
              .thenComparingLong(flow -> flow.order));
  private final List<Flow> active = new ArrayList<>();
  private long now = Values.UNKNOWN;
  private long firstDue = Long.MAX_VALUE;
  private boolean stale;
  private long rates;

  // By link, while rates are worked out: what is left of it, and the demand and the flows on it.
  private final double[] free;
  private final double[] demand;
  private final int[] unrated;
  private final List<List<Flow>> crossing = new ArrayList<>();
  private final IntArrayList used = new IntArrayList();

  /**
   * @param capacities by link, in units of size for each nanosecond
   */
  FlowNetwork(double[] capacities) {
    this.capacities = capacities;
    free = new double[capacities.length];
    demand = new double[capacities.length];
    unrated = new int[capacities.length];
    Arrays.stream(capacities).forEach(link -> crossing.add(new ArrayList<>(0)));
  }

  /**
   * @param time when its data begins to flow
   * @param bound its greatest rate
   */
  void start(Flow flow, long time, Path path, double size, double bound) {
    flow.start = time;
    flow.path = path;
    flow.left = size;
    flow.bound = bound;
    starting.add(flow);
  }

  /**
   * See {@link LinkSharing#advance}.
   *
   * @throws TooLargeException if that has taken too long
   */
  boolean advance(long limit, Consumer<Timer> opened) {
    for (boolean any = false; !any; ) {
      long start = starting.isEmpty() ? Long.MAX_VALUE : starting.element().start;
      if (stale && start > now) {
        share();
      }
      long next = Math.max(now, Math.min(start, firstDue));
      if (next >= limit) {
        return false;
      }
      any = next == firstDue;
      moveTo(next, opened);
    }
    return true;
  }

  private void moveTo(long time, Consumer<Timer> opened) {
    if (time > now || firstDue == time) {
      for (Flow flow : active) {
        flow.left -= flow.rate * (double) (time - now);
        if (flow.due <= time) {
          flow.end = time;
          opened.accept(flow);
        }
      }
      active.removeIf(flow -> flow.end != Values.UNKNOWN);
    }
    now = time;
    while (!starting.isEmpty() && starting.element().start <= now) {
      active.add(starting.remove());
    }
    firstDue = Long.MAX_VALUE;
    stale = true;
  }

  /** Raises all rates together, and fixes those of the flows on each link as it fills. */
  private void share() {
    stale = false;
    rates += active.size();
    if (rates > MOST_RATES) {
      throw new TooLargeException("too many of its transfers overlap");
    }
    for (Flow flow : active) {
      flow.rate = Double.NaN;
      for (int hop = 0; hop < flow.path.links.length; hop++) {
        int link = flow.path.links[hop];
        if (unrated[link]++ == 0) {
          used.add(link);
          free[link] = capacities[link];
          demand[link] = 0;
          crossing.get(link).clear();
        }
        demand[link] += flow.path.weights[hop] / flow.path.penalty;
        crossing.get(link).add(flow);
      }
    }
    List<Flow> bounded = new ArrayList<>();
    for (Flow flow : active) {
      if (flow.bound < Double.POSITIVE_INFINITY) {
        bounded.add(flow);
      }
    }
    bounded.sort(Comparator.comparingDouble(flow -> flow.bound * flow.path.penalty));
    for (int next = 0; !used.isEmpty() || next < bounded.size(); ) {
      double level = lowestLevel();
      int first = next;
      for (;
          next < bounded.size()
              && bounded.get(next).bound * bounded.get(next).path.penalty <= level;
          next++) {
        fix(bounded.get(next), bounded.get(next).bound);
      }
      for (int at = 0; next == first && at < used.size(); at++) {
        int link = used.get(at);
        if (unrated[link] > 0 && free[link] / demand[link] <= level * SAME) {
          for (Flow flow : crossing.get(link)) {
            fix(flow, level / flow.path.penalty);
          }
        }
      }
    }
  }

  /**
   * The level at which the next link fills. It drops the links whose flows all have their rates.
   */
  private double lowestLevel() {
    double level = Double.POSITIVE_INFINITY;
    int kept = 0;
    for (int at = 0; at < used.size(); at++) {
      int link = used.get(at);
      if (unrated[link] > 0) {
        used.set(kept++, link);
        level = Math.min(level, free[link] / demand[link]);
      }
    }
    used.resize(kept);
    return level;
  }

  private void fix(Flow flow, double rate) {
    if (!Double.isNaN(flow.rate)) {
      return;
    }
    flow.rate = rate;
    flow.due = now + Math.round(Math.min(Math.max(0, flow.left) / rate, (double) Limits.TIME_NS));
    firstDue = Math.min(firstDue, flow.due);
    for (int hop = 0; hop < flow.path.links.length; hop++) {
      int link = flow.path.links[hop];
      unrated[link]--;
      // Rounding must leave neither at 0, or the flows that remain would never get a rate.
      free[link] = Math.max(Double.MIN_NORMAL, free[link] - flow.path.weights[hop] * rate);
      demand[link] =
          Math.max(Double.MIN_NORMAL, demand[link] - flow.path.weights[hop] / flow.path.penalty);
    }
  }
}
