package io.echogram.analysis.path;

import com.carrotsearch.hppc.IntObjectHashMap;
import io.echogram.analysis.fact.Fact;
import io.echogram.analysis.fact.Wait;
import io.echogram.analysis.fact.WaitRow;
import io.echogram.analysis.measure.Cells;
import io.echogram.analysis.measure.time.WaitTotals;
import io.echogram.analysis.run.Catalog;
import io.echogram.analysis.run.Folders;
import io.echogram.analysis.run.FunctionNames;
import io.echogram.analysis.run.Query;
import io.echogram.analysis.run.RangeCache;
import io.echogram.analysis.run.RunView;
import io.echogram.analysis.time.Activity;
import io.echogram.analysis.time.CallPaths;
import io.echogram.analysis.time.LateThreads;
import io.echogram.analysis.time.SampleCounts;
import io.echogram.analysis.time.UnknownWaits;
import io.echogram.schemas.Callers;
import io.echogram.schemas.avro.Site;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** Attributes each wait to its root cause. A long run is taken a stretch at a time. */
public final class Causes {
  /**
   * Times are nanoseconds.
   *
   * @param source of time outside all calls, the line of the MPI call that ends it
   * @param library see {@link Catalog#library}
   * @param byKind the time caused, by the kind of {@link Wait}
   */
  public record Cause(
      int rank,
      String function,
      @Nullable String source,
      @Nullable String library,
      long caused,
      long direct,
      double[] byKind) {
    /** As in "rank-3 in pack (a.c:10)". */
    public String words(Catalog names) {
      return names.name(rank)
          + (function.equals(Callers.COMPUTING)
              ? " computing" + (source == null ? "" : " before " + Folders.omit(source))
              : " in " + place());
    }

    /** As in "pack (a.c:10)". */
    public String place() {
      return FunctionNames.brief(function)
          + (source == null
              ? ""
              : " ("
                  + (library == null ? Folders.omit(source) : CallPaths.line(source, library))
                  + ")");
    }
  }

  static final Comparator<Cause> COSTLIEST_FIRST =
      Comparator.comparingLong((Cause each) -> -each.caused)
          .thenComparingInt(Cause::rank)
          .thenComparing(Cause::function)
          .thenComparing(each -> Objects.toString(each.source, ""));

  /** About so many waits make a stretch, unless the calls between them are too many. */
  private static final int STRETCH_WAITS = 1 << 17;

  private static final int STRETCH_CALLS = 1 << 20;
  private static final int DIRECT = 2;
  private static final int BY_KIND = 3;

  private final List<Cause> causes = new ArrayList<>();
  private final WorkPlaces places;
  private final Cells sums =
      new Cells(2, Collections.nCopies(1 + Wait.KINDS.size(), Cells.Fold.REAL_SUM));

  private Causes(RunView run, Query query) {
    places = new WorkPlaces(run.catalog());
    Query range = run.settled(query);
    long[] borders = borders(run, range);
    for (int at = 1; at < borders.length; at++) {
      add(run, range, borders[at - 1], borders[at]);
    }
    SampleCounts samples = SampleCounts.of(run, query);
    double exact = 0;
    long rounded = 0;
    for (int cell = 0; cell < sums.size(); cell++) {
      double[] byKind = new double[Wait.KINDS.size()];
      for (int kind = 0; kind < byKind.length; kind++) {
        byKind[kind] = sums.rows().real(cell, BY_KIND + kind);
      }
      WorkPlaces.Place place = places.get(sums.rows().id(cell, 1));
      long caused = Math.round(Arrays.stream(byKind).sum());
      exact += Arrays.stream(byKind).sum();
      rounded += caused;
      causes.add(
          new Cause(
              sums.rows().id(cell, 0),
              place.function(),
              place.sampled() && place.library() == null
                  ? samples.line(sums.rows().id(cell, 0), place.function(), place.source())
                  : place.source(),
              place.library(),
              caused,
              Math.min(caused, Math.round(sums.rows().real(cell, DIRECT))),
              byKind));
    }
    causes.removeIf(cause -> cause.caused == 0);
    causes.sort(COSTLIEST_FIRST);
    if (!causes.isEmpty()) {
      // What rounding has lost, which is at most half a nanosecond for each cause.
      long left = Math.round(exact) - rounded;
      Cause first = causes.get(0);
      causes.set(
          0,
          new Cause(
              first.rank,
              first.function,
              first.source,
              first.library,
              first.caused + left,
              Math.min(first.direct, first.caused + left),
              first.byKind));
    }
  }

  /** Those of the waits in the query's range, the costliest first. */
  public static List<Cause> of(RunView run, Query query) {
    if (!query.rangeOnly().isWholeRun()) {
      return RangeCache.once(run, Causes.class, query, same -> new Causes(same, query.rangeOnly()))
          .causes;
    }
    return run.isRunning() && !run.recent().isWholeRun()
        ? RunningCauses.of(run)
        : run.once(Causes.class, whole -> new Causes(whole, Query.ALL)).causes;
  }

  /** Of a run that goes on, or has lost its older detail, only those of its latest waits. */
  public static List<Cause> current(RunView run) {
    return of(run, areOnlyRecent(run) ? run.recent() : Query.ALL);
  }

  /** Whether {@link #current} may leave earlier waits out. */
  public static boolean areOnlyRecent(RunView run) {
    return run.isRunning() || run.hasDropped();
  }

  /** Round times, from counts alone, so that they do not depend on how the run is stored. */
  private static long[] borders(RunView run, Query range) {
    long[] waits = {0};
    run.unmerged(
        WaitTotals.MEASURE, Query.ALL, (rows, row) -> waits[0] += rows.get(row, WaitTotals.COUNT));
    long calls = Activity.of(run).ranks().stream().mapToLong(rank -> rank.calls - rank.polls).sum();
    long from = Math.max(range.from(), run.start());
    long to = Math.min(range.to(), run.end() + 1);
    long length =
        (run.end() - run.start()) / (1 + Math.max(waits[0] / STRETCH_WAITS, calls / STRETCH_CALLS))
            + 1;
    return waits[0] == 0 || to <= from
        ? new long[0]
        : LongStream.concat(
                LongStream.iterate(from, time -> time < to, time -> time + length),
                LongStream.of(to))
            .toArray();
  }

  /** Takes the waits that end in a stretch. */
  private void add(RunView run, Query range, long from, long to) {
    UnknownWaits unknownWaits = UnknownWaits.of(run);
    Blame blame = new Blame();
    IntObjectHashMap<RankTimeline> ranks = new IntObjectHashMap<>();
    long[] earliest = {from};
    run.forEach(
        Fact.WAITS,
        Query.between(from, to),
        WaitRow::new,
        wait -> {
          long start = Math.max(wait.start(), range.from());
          long end = Math.min(wait.end(), range.to());
          if (end > start
              && end > from
              && start < to
              && !unknownWaits.isMisjoined(wait.kind(), wait.site())) {
            timeline(ranks, wait.rank())
                .add(start, 1L << Short.SIZE, end, RankTimeline.WAITING, WorkPlaces.COMPUTING);
            if (end <= to) {
              timeline(ranks, wait.cause());
              blame.add(wait.rank(), wait.cause(), wait.kind(), start, end);

              earliest[0] = Math.min(earliest[0], start);
            }
          }
        });
    // A wait that began long ago is judged by its last part.
    long since = Math.max(run.start(), Math.max(earliest[0], from - (to - from) / 4));
    readCalls(run, Query.between(since, to), ranks);
    DelayAttribution excess =
        new DelayAttribution(
            places, run.catalog().sites().stream().anyMatch(Site::getSampled), this::add);
    blame.forEachDelay(
        delay -> excess.add(delay, since, ranks.get(delay.cause()), ranks.get(delay.waiter())));
    excess.finish();
  }

  private void add(int cause, int place, double share, long direct, double[] byKind) {
    int cell = sums.at(cause, places.reported(place));
    sums.addReal(cell, DIRECT, share * (double) direct);
    for (int kind = 0; kind < byKind.length; kind++) {
      sums.addReal(cell, BY_KIND + kind, share * byKind[kind]);
    }
  }

  private void readCalls(RunView run, Query stretch, IntObjectHashMap<RankTimeline> ranks) {
    @Nullable RankTimeline[] byLane = new RankTimeline[run.catalog().lanes().size()];
    Activity.of(run).ranks().stream()
        .filter(rank -> rank.lane < byLane.length)
        .forEach(rank -> byLane[rank.lane] = ranks.get(rank.id));
    if (!ranks.isEmpty()) {
      LateThreads.forEachCall(
          run,
          stretch,
          call -> {
            RankTimeline own = call.lane() < byLane.length ? byLane[call.lane()] : null;
            if (own != null
                && own.lacks(call.start(), Math.min(call.turn(), Short.MAX_VALUE), call.end())
                && call.start() <= stretch.to()
                && call.end() >= stretch.from()) {
              own.add(
                  call.start(),
                  Math.min(call.turn(), Short.MAX_VALUE),
                  call.end(),
                  places.in(call.site()),
                  places.before(call.site()));
            }
          });
    }
  }

  private static RankTimeline timeline(IntObjectHashMap<RankTimeline> ranks, int rank) {
    RankTimeline own = ranks.get(rank);
    if (own == null) {
      own = new RankTimeline();
      ranks.put(rank, own);
    }
    return own;
  }
}
