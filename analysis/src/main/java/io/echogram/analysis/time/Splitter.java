package io.echogram.analysis.time;

import static io.echogram.schemas.rows.TimeCategory.IDLE;
import static io.echogram.schemas.rows.TimeCategory.IO;
import static io.echogram.schemas.rows.TimeCategory.MPI;
import static io.echogram.schemas.rows.TimeCategory.STARTUP;

import com.carrotsearch.hppc.IntArrayList;
import io.echogram.analysis.fact.Fact;
import io.echogram.analysis.measure.Scope;
import io.echogram.analysis.measure.TooLargeException;
import io.echogram.analysis.measure.time.CategoryEdges;
import io.echogram.analysis.run.Checkpoints;
import io.echogram.analysis.run.Query;
import io.echogram.analysis.run.RunView;
import io.echogram.analysis.run.Slice;
import io.echogram.schemas.MpiCall;
import io.echogram.schemas.Values;
import io.echogram.schemas.avro.Lane;
import io.echogram.schemas.rows.Rows;
import io.echogram.schemas.rows.TimeCategory;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.LongConsumer;

/**
 * Sweeps the cells of {@link CategoryEdges} in time order, and turns them into a {@link TimeSplit}.
 */
final class Splitter {
  private static final long MOST_WINDOWS = 1_000_000;
  private static final long MOST_SHARES = 100_000_000;
  private static final int CATEGORIES = TimeCategory.values().length;

  private final RunView run;
  private final Query query;
  private final List<Activity.Rank> ranks;
  private final List<Lane> lanes;
  private final int[] ids;

  /** For each rank, its lanes beside the main one, and those of them that are its workers. */
  private final IntArrayList[] others;

  private final int[][] workers;

  /** When the last rank entered MPI_Finalize. The others are held up there until then. */
  private final long allFinalizing;

  /**
   * By category, for each lane and then for each rank's waits: the edges since the last split, and
   * how many spans were under way then.
   */
  private final long[] counts;

  private final long[] times;
  private final long[] open;

  /**
   * By rank: its share of the last window, and the time up to which that holds for windows of the
   * same length that have none of its edges. Those are most windows of a wide run.
   */
  private final TimeSplit.Share[] lastShares;

  private final long[] holdsUntil;
  private final BitSet withEdges = new BitSet();
  private long lastLength = -1;

  private boolean categorised = true;
  private long nextWindow;

  Splitter(RunView run, Query query) {
    this.run = run;
    this.query = run.settled(query);
    ranks = Activity.of(run).mpiRanks();
    ids = ranks.stream().mapToInt(rank -> rank.id).toArray();
    workers = Arrays.stream(ids).mapToObj(Threads.of(run)::workers).toArray(int[][]::new);
    lanes = List.copyOf(run.catalog().lanes());
    others = new IntArrayList[ids.length];
    Arrays.setAll(others, index -> new IntArrayList(0));
    for (int lane = 0; lane < lanes.size(); lane++) {
      int index = Arrays.binarySearch(ids, lanes.get(lane).getContainer());
      if (index >= 0 && lane != ranks.get(index).lane) {
        others[index].add(lane);
      }
    }
    allFinalizing = ranks.stream().mapToLong(this::finalizeEntry).max().orElse(Scope.LATEST);
    lastShares = new TimeSplit.Share[ids.length];
    holdsUntil = new long[ids.length];
    counts = new long[(lanes.size() + ids.length) * CATEGORIES];
    times = new long[counts.length];
    open = new long[counts.length];
    if (query.from() > run.start()) {
      countOpen(Fact.CALLS);
      countOpen(Fact.WAITS);
    }
  }

  TimeSplit whole() {
    return split(readWhole());
  }

  List<ThreadTime> threads() {
    Scope span = readWhole();
    List<ThreadTime> all = new ArrayList<>();
    for (int index = 0; index < ids.length; index++) {
      all.add(take(ranks.get(index), ranks.get(index).lane, span));
      for (int lane : workers[index]) {
        all.add(take(ranks.get(index), lane, span));
      }
    }
    return all;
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
            visitor.accept(split(new Scope(scope.startOf(nextWindow), scope.endOf(nextWindow), 1)));
          }
        };
    run.slices(
        CategoryEdges.MEASURE,
        query.rangeOnly().withWindow(scope.width()),
        Slice.Filter.ALL,
        cells -> {
          for (int cell : cells.rows().order(CategoryEdges.WINDOW)) {
            giveThoseBefore.accept(cells.get(cell, CategoryEdges.WINDOW));
            addEdges(cells.rows(), cell);
          }
        });
    giveThoseBefore.accept(Long.MAX_VALUE);
  }

  private Scope readWhole() {
    long width = Scope.roundWidth(run.end() - run.start());
    run.unmerged(CategoryEdges.MEASURE, query.rangeOnly().withWindow(width), this::addEdges);
    long start = Math.max(query.from(), run.start());
    return new Scope(start, Math.max(start, Math.min(query.to(), run.end())), 1);
  }

  private void countOpen(Fact fact) {
    long from = query.from();
    run.scan(
        fact,
        Query.between(from, from + 1),
        rows ->
            CategoryEdges.spans(
                fact,
                rows,
                (rank, lane, category, sign, start, end) -> {
                  int at = start < from && end >= from ? place(rank, lane, category) : -1;
                  if (at >= 0) {
                    open[at] += sign;
                  }
                }));
  }

  private void addEdges(Rows cells, int cell) {
    int at =
        place(
            cells.id(cell, CategoryEdges.RANK),
            cells.id(cell, CategoryEdges.LANE),
            cells.id(cell, CategoryEdges.CATEGORY));
    if (at >= 0) {
      withEdges.set(cells.id(cell, CategoryEdges.RANK));
      counts[at] += cells.get(cell, CategoryEdges.COUNT);
      times[at] += cells.get(cell, CategoryEdges.TIMES);
    }
  }

  /** Below 0 for what is not split, such as a lane that a running run has only just defined. */
  private int place(int rank, int lane, int category) {
    categorised &= category != CategoryEdges.UNCATEGORISED;
    if (category == CategoryEdges.UNCATEGORISED || lane >= lanes.size()) {
      return -1;
    }
    if (lane != Values.NONE) {
      return lane * CATEGORIES + category;
    }
    int index = Arrays.binarySearch(ids, rank);
    return index < 0 ? -1 : (lanes.size() + index) * CATEGORIES + category;
  }

  private TimeSplit split(Scope span) {
    TimeSplit.Total total = new TimeSplit.Total();
    long length = span.to() - span.from();
    for (int index = 0; index < ids.length; index++) {
      boolean hasEdges = withEdges.get(ids[index]);
      if (hasEdges || length != lastLength || span.to() > holdsUntil[index]) {
        lastShares[index] = share(index, span);
        holdsUntil[index] = hasEdges ? Long.MIN_VALUE : nextChange(ranks.get(index), span.from());
      }
      total.add(lastShares[index]);
    }
    withEdges.clear();
    lastLength = length;
    return new TimeSplit(
        span.from(),
        span.to(),
        span.overlap(run.start(), run.end()),
        Arrays.asList(lastShares.clone()),
        total,
        categorised);
  }

  /** The first time after another at which a share can change without an edge. */
  private long nextChange(Activity.Rank rank, long after) {
    long next = Long.MAX_VALUE;
    for (long time : new long[] {rank.born, finalizeEntry(rank), allFinalizing, rank.until}) {
      next = time > after ? Math.min(next, time) : next;
    }
    return next;
  }

  /**
   * A rank is in MPI while any of its threads is, and in I/O while its main thread is, or waits for
   * one that is. A thread that communicates in the background takes nothing from the main one's
   * work.
   */
  private TimeSplit.Share share(int index, Scope span) {
    Activity.Rank rank = ranks.get(index);
    long alive = span.overlap(rank.born, rank.until);
    ThreadTime main = take(rank, rank.lane, span);
    ThreadTime[] rest = new ThreadTime[others[index].size()];
    long inMpi = main.mpi();
    long othersIo = 0;
    boolean idlingKnown = false;
    for (int at = 0; at < rest.length; at++) {
      rest[at] = take(rank, others[index].get(at), span);
      inMpi += rest[at].mpi() + rest[at].startup();
      othersIo = Math.max(othersIo, rest[at].io());
      idlingKnown |= lanes.get(rest[at].lane()).getWorker();
    }
    long room = alive - main.startup() - (idlingKnown ? main.useful() : 0);
    long io = main.io() + Math.min(othersIo, idlingKnown ? main.idle() : main.useful());
    inMpi = Math.min(inMpi, room - io);
    long compute = alive - main.startup() - io - inMpi;
    long waitingInMpi = within(take(lanes.size() + index, MPI, span), inMpi);
    long waitingInIo = within(take(lanes.size() + index, IO, span), io);
    long useful = Math.min(compute, main.useful());
    long idle = main.idle();
    for (ThreadTime thread : rest) {
      if (Arrays.binarySearch(workers[index], thread.lane()) >= 0) {
        useful += Math.min(compute, thread.useful());
        idle += thread.idle();
      }
    }
    return new TimeSplit.Share(
        rank.id,
        compute,
        waitingInMpi + waitingInIo,
        inMpi - waitingInMpi,
        io - waitingInIo,
        main.startup(),
        1 + workers[index].length,
        useful,
        idle);
  }

  private ThreadTime take(Activity.Rank rank, int lane, Scope span) {
    long alive = span.overlap(rank.born, rank.until);
    long startup = within(take(lane, STARTUP, span), alive);
    long mpi = within(take(lane, MPI, span), alive - startup);
    long io = within(take(lane, IO, span), alive - startup - mpi);
    long outside = lanes.get(lane).getWorker() ? alive : 0;
    long idle = within(outside + take(lane, IDLE, span), alive - startup - mpi - io);
    long left = rank.finalized ? rank.finalizeExit : Scope.LATEST;
    long held =
        rank.finalized && allFinalizing > left
            ? 0
            : Math.min(startup, span.overlap(finalizeEntry(rank), allFinalizing));
    return new ThreadTime(
        rank.id, lane, alive - startup - mpi - io - idle, mpi + held, io, idle, startup - held);
  }

  private long take(int lane, TimeCategory category, Scope span) {
    int at = lane * CATEGORIES + category.ordinal();
    long time = open[at] * (span.to() - span.from()) + counts[at] * span.to() - times[at];
    open[at] += counts[at];
    counts[at] = 0;
    times[at] = 0;
    return time;
  }

  private long finalizeEntry(Activity.Rank rank) {
    return rank.finalized
        ? rank.finalizeEntry
        : run.catalog().call(rank.openSite).kind() == MpiCall.Kind.FINALIZE
            ? rank.openSince
            : Scope.LATEST;
  }

  private static long within(long time, long most) {
    return Math.max(0, Math.min(time, most));
  }
}
