package io.echogram.analysis.predict;

import com.carrotsearch.hppc.IntArrayList;
import io.echogram.analysis.run.Catalog;
import io.echogram.analysis.run.RunView;
import io.echogram.analysis.time.Activity;
import io.echogram.analysis.time.CallPaths;
import io.echogram.schemas.Values;
import io.echogram.schemas.rows.CallRow;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.PriorityQueue;

/** How long each rank's work outside MPI takes under each of several changes. */
final class Pace {
  /** From a time on, a speedup applies once more, or once less. */
  private record Edge(long time, int speedup, int step) {}

  private final Catalog names;
  private final List<Change.Speedup> speedups = new ArrayList<>();
  private final IntArrayList owners = new IntArrayList();
  private final Map<Integer, PriorityQueue<Edge>> edges = new HashMap<>();
  private final int[] lanes;

  /** By rank and speedup, above 0 while it applies. */
  private final int[][] levels;

  Pace(RunView run, List<Change> changes) {
    names = run.catalog();
    for (int change = 0; change < changes.size(); change++) {
      for (Change.Speedup each : changes.get(change).speedups()) {
        speedups.add(each);
        owners.add(change);
      }
    }
    lanes = new int[names.containers().size()];
    levels = new int[lanes.length][];
    for (Activity.Rank rank : Activity.of(run).ranks()) {
      lanes[rank.id] = rank.lane;
      levels[rank.id] =
          speedups.stream()
              .mapToInt(
                  each ->
                      isOn(each, rank.id)
                              && (each.function() == null
                                  || CallPaths.COMPUTING.equals(each.function()))
                          ? 1
                          : 0)
              .toArray();
    }
  }

  /** Takes a call of the program's own. */
  void add(CallRow call) {
    for (int at = 0; at < speedups.size() && call.lane() == lanes[call.rank()]; at++) {
      Change.Speedup each = speedups.get(at);
      String function = each.function();
      if (function == null || !isOn(each, call.rank())) {
        continue;
      }
      boolean leaves =
          call.caller() == Values.NONE
              ? function.equals(CallPaths.COMPUTING)
              : each.exclusive() && function.equals(names.function(call.caller()));
      int step = (function.equals(names.function(call.site())) ? 1 : 0) - (leaves ? 1 : 0);
      if (step != 0) {
        PriorityQueue<Edge> own =
            edges.computeIfAbsent(
                call.rank(), rank -> new PriorityQueue<>(Comparator.comparingLong(Edge::time)));
        own.add(new Edge(call.start(), at, step));
        own.add(new Edge(call.end(), at, -step));
      }
    }
  }

  /**
   * Gives, for each change, what becomes of a rank's work between two times. They must come in
   * order.
   */
  void work(int rank, long from, long to, double[] into) {
    Arrays.fill(into, 0);
    PriorityQueue<Edge> own = edges.isEmpty() ? null : edges.get(rank);
    long time = from;
    while (own != null && !own.isEmpty() && own.element().time < to) {
      Edge edge = own.remove();
      if (edge.time > time) {
        add(rank, edge.time - time, into);
        time = edge.time;
      }
      levels[rank][edge.speedup] += edge.step;
    }
    add(rank, Math.max(0, to - time), into);
  }

  /** What becomes of an MPI call that waits for nobody, such as one that writes a file. */
  double call(int change, int rank, int site, double time) {
    double changed = time;
    for (int at = 0; at < speedups.size(); at++) {
      Change.Speedup each = speedups.get(at);
      if (owners.get(at) == change
          && isOn(each, rank)
          && each.function() != null
          && Objects.equals(each.function(), names.function(site))) {
        changed /= each.factor();
      }
    }
    return changed;
  }

  private void add(int rank, long length, double[] into) {
    for (int change = 0, at = 0; change < into.length; change++) {
      double time = (double) length;
      for (; at < speedups.size() && owners.get(at) == change; at++) {
        time /= levels[rank][at] > 0 ? speedups.get(at).factor() : 1;
      }
      into[change] += time;
    }
  }

  private static boolean isOn(Change.Speedup speedup, int rank) {
    return speedup.rank() == Values.NONE || speedup.rank() == rank;
  }
}
