package io.echogram.analysis.time;

import io.echogram.analysis.fact.Fact;
import io.echogram.analysis.measure.Scope;
import io.echogram.analysis.measure.TooLargeException;
import io.echogram.analysis.measure.time.MpiEdges;
import io.echogram.analysis.run.Checkpoints;
import io.echogram.analysis.run.Query;
import io.echogram.analysis.run.RunView;
import io.echogram.analysis.run.Slice;
import io.echogram.schemas.rows.Rows;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.LongConsumer;

/** Sweeps the cells of {@link MpiEdges} in time order, and turns them into a {@link TimeSplit}. */
final class Splitter {
  private static final long MOST_WINDOWS = 1_000_000;
  private static final long MOST_SHARES = 100_000_000;

  private final RunView run;
  private final Query query;
  private final List<Activity.Rank> ranks;
  private final int[] ids;

  /** For each rank, in the columns of the measure: its edges since the last split. */
  private final long[] edges;

  /** Likewise, how many of its calls and waits were under way then. */
  private final long[] open;

  private long nextWindow;

  Splitter(RunView run, Query query) {
    this.run = run;
    this.query = run.settled(query);
    ranks = Activity.of(run).mpiRanks();
    ids = ranks.stream().mapToInt(rank -> rank.id).toArray();
    edges = new long[ids.length * MpiEdges.WIDTH];
    open = new long[edges.length];
    if (query.from() > run.start()) {
      countOpen(Fact.CALLS);
      countOpen(Fact.WAITS);
    }
  }

  TimeSplit whole() {
    long width = Scope.roundWidth(run.end() - run.start());
    run.unmerged(MpiEdges.MEASURE, query.rangeOnly().withWindow(width), this::addEdges);
    long start = Math.max(query.from(), run.start());
    return split(start, Math.max(start, Math.min(query.to(), run.end())));
  }

  void windows(Consumer<TimeSplit> visitor) {
    if (ranks.isEmpty() || run.duration(query) == 0) {
      return;
    }
    Scope scope = run.scope(query);
    long last = scope.lastWindow(run.end());
    nextWindow = scope.firstWindow(run.start());
    if (last - nextWindow >= Math.min(MOST_WINDOWS, MOST_SHARES / ids.length)) {
      throw new TooLargeException("it has " + (last - nextWindow + 1) + " windows");
    }
    LongConsumer giveThoseBefore =
        window -> {
          for (; nextWindow < window && nextWindow <= last; nextWindow++) {
            Checkpoints.pass();
            visitor.accept(split(scope.startOf(nextWindow), scope.endOf(nextWindow)));
          }
        };
    sweep(scope.width(), giveThoseBefore);
    giveThoseBefore.accept(Long.MAX_VALUE);
  }

  private void countOpen(Fact fact) {
    long from = query.from();
    run.scan(
        fact,
        Query.between(from, from + 1),
        rows ->
            MpiEdges.spans(
                fact,
                rows,
                (rank, start, end) -> {
                  int index = start < from && end >= from ? Arrays.binarySearch(ids, rank) : -1;
                  if (index >= 0) {
                    open[index * MpiEdges.WIDTH + MpiEdges.column(fact)]++;
                  }
                }));
  }

  private void sweep(long width, LongConsumer beforeWindow) {
    run.slices(
        MpiEdges.MEASURE,
        query.rangeOnly().withWindow(width),
        Slice.Filter.ALL,
        cells -> {
          for (int cell : cells.rows().order(MpiEdges.WINDOW)) {
            beforeWindow.accept(cells.get(cell, MpiEdges.WINDOW));
            addEdges(cells.rows(), cell);
          }
        });
  }

  private void addEdges(Rows cells, int cell) {
    int index = Arrays.binarySearch(ids, cells.id(cell, MpiEdges.RANK));
    for (int column = MpiEdges.CALLS; index >= 0 && column < MpiEdges.WIDTH; column++) {
      edges[index * MpiEdges.WIDTH + column] += cells.get(cell, column);
    }
  }

  private TimeSplit split(long start, long end) {
    Scope span = new Scope(start, end, 1);
    List<TimeSplit.Share> shares = new ArrayList<>(ids.length);
    for (int index = 0; index < ids.length; index++) {
      Activity.Rank rank = ranks.get(index);
      long alive = span.overlap(rank.born, rank.until);
      // Several threads of a rank can be in MPI at once.
      long mpi = take(index * MpiEdges.WIDTH + MpiEdges.CALLS, span, alive);
      long waiting = take(index * MpiEdges.WIDTH + MpiEdges.WAITS, span, mpi);
      shares.add(new TimeSplit.Share(rank.id, alive - mpi, waiting, mpi - waiting));
    }
    return new TimeSplit(start, end, span.overlap(run.start(), run.end()), shares);
  }

  private long take(int at, Scope span, long most) {
    long time = open[at] * (span.to() - span.from()) + edges[at] * span.to() - edges[at + 1];
    open[at] += edges[at];
    edges[at] = 0;
    edges[at + 1] = 0;
    return Math.max(0, Math.min(time, most));
  }
}
