package io.echogram.analysis.clock;

import static io.echogram.schemas.Values.NONE;
import static io.echogram.schemas.Values.UNKNOWN;

import io.echogram.schemas.rows.Rows;
import java.util.Arrays;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Finds clock offsets from the least recorded latency between pairs of ranks.
 *
 * <p>A latency from a to b is the true one plus {@code offset[b] - offset[a]}, so it bounds that
 * difference from above. Offsets cancel around a cycle, and so the least mean latency of any cycle
 * is the most that correction can make the shortest latency. With that taken off every bound,
 * shortest paths to and from one rank give each other rank an interval. Its middle is the estimate,
 * and the middles together keep every bound.
 */
final class OffsetSolver {
  static final int FROM = 0;
  static final int TO = 1;
  static final int LATENCY = 2;
  static final int WIDTH = 3;

  private static final long FAR = Long.MAX_VALUE;

  /** Each costs a search of all links. Further groups are only moved as far as they must be. */
  private static final int MOST_GROUPS = 256;

  private record Cycle(int rank, long meanLatency) {}

  private final long[] offsets;
  private final long[] uncertainties;

  /** The most by which a latency stays below 0, as clocks that drift make it; else 0. */
  private long shortfall;

  /**
   * @param ranks more than any id in the bounds
   * @param bounds in an order that does not depend on batches
   */
  OffsetSolver(int ranks, Rows bounds) {
    offsets = new long[ranks];
    uncertainties = new long[ranks];
    Arrays.fill(uncertainties, UNKNOWN);
    Rows left = bounds;
    for (int group = 0; group < MOST_GROUPS; group++) {
      Cycle tightest = tightestCycle(left);
      if (tightest == null) {
        break;
      }
      shortfall = Math.max(shortfall, -tightest.meanLatency);
      left = settleGroup(left, tightest);
    }
    // Between the groups, traffic goes one way only.
    relax(bounds, FROM, TO, -shortfall, offsets);
  }

  long offset(int rank) {
    return offsets[rank];
  }

  /** Half the width of the rank's interval; UNKNOWN if it is open on one side. */
  long uncertainty(int rank) {
    return uncertainties[rank];
  }

  boolean keepsEveryBound() {
    return shortfall == 0;
  }

  /**
   * Places the ranks that both reach and are reached from a cycle. Gives the bounds of the rest.
   */
  private Rows settleGroup(Rows bounds, Cycle cycle) {
    long[] outward = distances(bounds, cycle.rank, FROM, TO, cycle.meanLatency);
    long[] inward = distances(bounds, cycle.rank, TO, FROM, cycle.meanLatency);
    int[] group =
        IntStream.range(0, offsets.length)
            .filter(rank -> outward[rank] != FAR && inward[rank] != FAR)
            .toArray();
    int first = group[0];
    long margin = Math.min(0, cycle.meanLatency);
    long[] most = distances(bounds, first, FROM, TO, margin);
    long[] least = distances(bounds, first, TO, FROM, margin);
    for (int rank : group) {
      offsets[rank] =
          ((outward[rank] - inward[rank]) >> 1) - ((outward[first] - inward[first]) >> 1);
      uncertainties[rank] =
          Math.max(most[rank] - offsets[rank], offsets[rank] + least[rank]) - margin;
    }
    Rows rest = new Rows(WIDTH);
    for (int row = 0; row < bounds.size(); row++) {
      if (uncertainties[bounds.id(row, FROM)] == UNKNOWN
          && uncertainties[bounds.id(row, TO)] == UNKNOWN) {
        rest.add(bounds, row);
      }
    }
    return rest;
  }

  /** Each cycle that is found lowers the margin to its own mean, until none is below it. */
  private @Nullable Cycle tightestCycle(Rows bounds) {
    long margin = 0;
    for (int row = 0; row < bounds.size(); row++) {
      margin = Math.max(margin, bounds.get(row, LATENCY) + 1);
    }
    Cycle tightest = null;
    while (true) {
      Cycle found = relax(bounds, FROM, TO, margin, new long[offsets.length]);
      if (found == null) {
        return tightest;
      }
      tightest = found;
      margin = found.meanLatency;
    }
  }

  private long[] distances(Rows bounds, int source, int from, int to, long margin) {
    long[] distances = new long[offsets.length];
    Arrays.fill(distances, FAR);
    distances[source] = 0;
    relax(bounds, from, to, margin, distances);
    return distances;
  }

  /** Bellman and Ford's search. It stops at a cycle whose mean latency is below the margin. */
  private static @Nullable Cycle relax(Rows bounds, int from, int to, long margin, long[] values) {
    int[] reachedBy = new int[values.length];
    Arrays.fill(reachedBy, NONE);
    for (int pass = 0; ; pass++) {
      boolean changed = false;
      for (int step = 0; step < bounds.size(); step++) {
        // To and fro, so that a chain of ranks takes few passes whichever way it runs.
        int row = pass % 2 == 0 ? step : bounds.size() - 1 - step;
        long start = values[bounds.id(row, from)];
        long value = start + bounds.get(row, LATENCY) - margin;
        if (start != FAR && value < values[bounds.id(row, to)]) {
          values[bounds.id(row, to)] = value;
          reachedBy[bounds.id(row, to)] = row;
          changed = true;
        }
      }
      Cycle cycle = changed ? cycleIn(bounds, from, reachedBy) : null;
      if (!changed || cycle != null) {
        return cycle;
      }
    }
  }

  private static @Nullable Cycle cycleIn(Rows bounds, int from, int[] reachedBy) {
    int[] walk = new int[reachedBy.length];
    Cycle tightest = null;
    for (int start = 0; start < reachedBy.length; start++) {
      int rank = start;
      for (; walk[rank] == 0 && reachedBy[rank] != NONE; rank = bounds.id(reachedBy[rank], from)) {
        walk[rank] = start + 1;
      }
      if (walk[rank] == start + 1) {
        long sum = 0;
        int length = 0;
        for (int at = rank; length == 0 || at != rank; at = bounds.id(reachedBy[at], from)) {
          sum += bounds.get(reachedBy[at], LATENCY);
          length++;
        }
        if (tightest == null || Math.floorDiv(sum, length) < tightest.meanLatency) {
          tightest = new Cycle(rank, Math.floorDiv(sum, length));
        }
      }
    }
    return tightest;
  }
}
