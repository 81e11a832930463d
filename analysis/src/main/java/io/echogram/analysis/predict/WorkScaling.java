package io.echogram.analysis.predict;

import com.carrotsearch.hppc.IntObjectHashMap;
import io.echogram.analysis.fact.Fact;
import io.echogram.analysis.run.Catalog;
import io.echogram.analysis.run.Query;
import io.echogram.analysis.run.RunView;
import io.echogram.analysis.time.Activity;
import io.echogram.analysis.time.LateThreads;
import io.echogram.schemas.Callers;
import io.echogram.schemas.Values;
import io.echogram.schemas.rows.CallRow;
import io.echogram.schemas.rows.TimeCategory;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.PriorityQueue;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** How long each rank's work outside MPI takes under each of several changes. */
final class WorkScaling {
  /** One change's speedup on one rank. */
  private static final class ActiveSpeedup {
    final int change;
    final Change.Speedup speedup;

    /** Above 0 while it applies. */
    int level;

    ActiveSpeedup(int change, Change.Speedup speedup) {
      this.change = change;
      this.speedup = speedup;
      level = speedup.function() == null || Callers.COMPUTING.equals(speedup.function()) ? 1 : 0;
    }
  }

  /** From a time on, a speedup applies once more, or once less. */
  private record Edge(long time, ActiveSpeedup active, int step) implements Comparable<Edge> {
    @Override
    public int compareTo(Edge other) {
      return Long.compare(time, other.time);
    }
  }

  private final Catalog names;
  private final IntObjectHashMap<PriorityQueue<Edge>> edges = new IntObjectHashMap<>();
  private final int[] lanes;
  private final LateThreads late;
  private final Consumer<CallRow> follower = this::addEdges;
  private final @Nullable StretchAverages averages;

  /** By rank. */
  private final ActiveSpeedup[][] speedups;

  WorkScaling(RunView run, List<Change> changes) {
    names = run.catalog();
    late = LateThreads.of(run, Query.ALL);
    averages = run.pages(Fact.SAMPLES).isEmpty() ? null : new StretchAverages();
    lanes = new int[names.containers().size()];
    speedups = new ActiveSpeedup[lanes.length][0];
    for (Activity.Rank rank : Activity.of(run).ranks()) {
      lanes[rank.id] = rank.lane;
      List<ActiveSpeedup> own = new ArrayList<>();
      for (int change = 0; change < changes.size(); change++) {
        for (Change.Speedup each : changes.get(change).speedups()) {
          if (each.rank() == Values.NONE || each.rank() == rank.id) {
            own.add(new ActiveSpeedup(change, each));
          }
        }
      }
      speedups[rank.id] = own.toArray(ActiveSpeedup[]::new);
    }
  }

  /** Takes a call of the program's own. */
  void add(CallRow call) {
    late.follow(call, follower);
  }

  private void addEdges(CallRow call) {
    for (ActiveSpeedup active : speedups[call.rank()]) {
      String function = active.speedup.function();
      if (call.lane() != lanes[call.rank()]) {
        continue;
      }
      // A faster rank does not make its files faster.
      int step =
          function == null
              ? isIo(call.outerCategory()) - isIo(call.category())
              : active.speedup.exclusive()
                  ? is(function, names.charged(call.site()))
                      - is(function, names.charged(call.caller()))
                  : is(function, names.function(call.site()))
                      - (call.caller() == Values.NONE ? is(function, Callers.COMPUTING) : 0);
      if (step != 0) {
        if (!edges.containsKey(call.rank())) {
          edges.put(call.rank(), new PriorityQueue<>());
        }
        PriorityQueue<Edge> own = edges.get(call.rank());
        own.add(new Edge(call.start(), active, step));
        own.add(new Edge(call.end(), active, -step));
      }
    }
  }

  /**
   * Gives, for each change, what becomes of a rank's work between two times. They must come in
   * order.
   *
   * @param site the call that follows, or NONE
   */
  void work(int rank, int site, long from, long to, double[] into) {
    Arrays.fill(into, 0);
    PriorityQueue<Edge> own = edges.get(rank);
    long time = from;
    while (own != null && !own.isEmpty() && own.element().time < to) {
      Edge edge = own.remove();
      if (edge.time > time) {
        add(speedups[rank], edge.time - time, into);
        time = edge.time;
      }
      edge.active.level += edge.step;
    }
    add(speedups[rank], Math.max(0, to - time), into);
    if (averages != null && own != null && to > from) {
      averages.even(rank, site, to - from, into);
    }
  }

  /** What becomes of an MPI call that waits for nobody, such as one that writes a file. */
  double call(int change, int rank, int site, double time) {
    double changed = time;
    for (ActiveSpeedup active : speedups[rank]) {
      String function = active.change == change ? active.speedup.function() : null;
      if (function != null && function.equals(names.function(site))) {
        changed /= active.speedup.factor();
      }
    }
    return changed;
  }

  private static int isIo(TimeCategory category) {
    return category == TimeCategory.IO ? 1 : 0;
  }

  private static int is(String function, @Nullable String other) {
    return function.equals(other) ? 1 : 0;
  }

  private static void add(ActiveSpeedup[] own, long length, double[] into) {
    for (int change = 0, at = 0; change < into.length; change++) {
      double time = (double) length;
      for (; at < own.length && own[at].change == change; at++) {
        time /= own[at].level > 0 ? own[at].speedup.factor() : 1;
      }
      into[change] += time;
    }
  }
}
