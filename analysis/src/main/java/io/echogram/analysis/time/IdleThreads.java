package io.echogram.analysis.time;

import com.carrotsearch.hppc.IntLongHashMap;
import io.echogram.analysis.measure.time.Profile;
import io.echogram.analysis.run.Catalog;
import io.echogram.analysis.run.Query;
import io.echogram.analysis.run.RunView;
import io.echogram.schemas.Callers;
import io.echogram.schemas.Values;
import io.echogram.schemas.rows.Rows;
import io.echogram.schemas.rows.TimeCategory;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToLongFunction;

/**
 * Why threads have no work while their rank computes. Four threads that idle for 8 s together could
 * have ended their rank's work 2 s sooner, and the run gains what its busiest rank then does.
 */
public final class IdleThreads {
  /**
   * Times are nanoseconds.
   *
   * @param serial whether the main thread works alone, and not at a barrier, a lock or the like
   * @param site where threads wait. Of serial code, its longest function, or else the {@link
   *     TimeCategory#SERIAL} before the region that follows it; NONE if neither is known
   * @param rank the one whose threads idle longest
   * @param idle over all ranks' threads. A lock's includes the {@link TeamWaits.Delay} in barriers
   */
  public record Cause(boolean serial, int site, int rank, long idle, long gain) {}

  /** A function is serial if its rank's workers together spend less than this part in it. */
  private static final int SERIAL_PART = 10;

  private final Catalog names;
  private final Activity activity;
  private final TimeSplit split;
  private final Map<Integer, int[]> workers = new HashMap<>();

  /** By site and rank. */
  private final Map<Integer, IntLongHashMap> waits = new HashMap<>();

  private final Map<Integer, TeamWaits> teams = new HashMap<>();
  private final IntLongHashMap mainWaits = new IntLongHashMap();
  private final IntLongHashMap beforeRegions = new IntLongHashMap();
  private final IntLongHashMap onMain = new IntLongHashMap();
  private final Map<String, Long> onWorkers = new HashMap<>();

  public IdleThreads(RunView run, Query range, TimeSplit split) {
    this.split = split;
    names = run.catalog();
    activity = Activity.of(run);
    split.ranks().stream()
        .filter(share -> share.threads() > 1)
        .forEach(share -> workers.put(share.rank(), Threads.of(run).workers(share.rank())));
    if (!workers.isEmpty()) {
      run.unmerged(Profile.MEASURE, run.settled(range.rangeOnly()), this::add);
    }
    teams.forEach((rank, team) -> moveToLock(rank, team.delay()));
  }

  /** What the run would gain if no thread were idle. */
  public long gain() {
    return gain(IdleThreads::unused);
  }

  /** The costliest first. */
  public List<Cause> causes() {
    IntLongHashMap serial = new IntLongHashMap();
    split.ranks().forEach(share -> serial.put(share.rank(), divideRest(share)));
    List<Cause> causes = new ArrayList<>();
    waits.forEach(
        (site, byRank) ->
            causes.add(
                cause(false, site, share -> Math.min(unused(share), byRank.get(share.rank())))));

    causes.add(cause(true, serialSite(), share -> serial.get(share.rank())));
    causes.removeIf(cause -> cause.idle == 0);
    causes.sort(
        Comparator.comparingLong((Cause cause) -> -cause.idle)
            .thenComparing(cause -> names.function(cause.site) + names.source(cause.site)));
    return causes;
  }

  /**
   * Gives the part of a rank's idling outside all waits for which its main thread worked alone. For
   * the rest that thread was waiting too, as in a join, so the rank's longest wait gets it.
   */
  private long divideRest(TimeSplit.Share share) {
    int rank = share.rank();
    long rest = unused(share) - waits.values().stream().mapToLong(each -> each.get(rank)).sum();
    long alone = Math.max(0, share.compute() - mainWaits.get(rank)) * (share.threads() - 1);
    if (rest > alone) {
      waits.values().stream()
          .max(Comparator.comparingLong(each -> each.get(rank)))
          .ifPresent(longest -> longest.addTo(rank, rest - alone));
    }
    return Math.max(0, Math.min(rest, alone));
  }

  private void moveToLock(int rank, TeamWaits.Delay delay) {
    if (delay.time() > 0) {
      waitsAt(delay.barrier()).addTo(rank, -delay.time());
      waitsAt(delay.lock()).addTo(rank, delay.time());
    }
  }

  private IntLongHashMap waitsAt(int site) {
    return waits.computeIfAbsent(site, first -> new IntLongHashMap());
  }

  private TeamWaits team(int rank) {
    return teams.computeIfAbsent(rank, first -> new TeamWaits());
  }

  private void add(Rows cells, int cell) {
    Activity.Rank rank = activity.rank(cells.get(cell, Profile.RANK));
    int[] own = rank == null ? null : workers.get(rank.id);
    int lane = cells.id(cell, Profile.LANE);
    if (rank == null || own == null || (lane != rank.lane && Arrays.binarySearch(own, lane) < 0)) {
      return;
    }
    int site = cells.id(cell, Profile.SITE);
    long time = cells.get(cell, Profile.EXCLUSIVE);
    String function = String.valueOf(names.function(site));
    if (function.equals(TimeCategory.SERIAL)) {
      beforeRegions.addTo(site, time);
    } else if (names.category(site) == TimeCategory.IDLE) {
      waitsAt(site).addTo(rank.id, time);
      mainWaits.addTo(rank.id, lane == rank.lane ? time : 0);
      if (TimeCategory.isLock(function)) {
        team(rank.id).addLock(lane, site, time);
      } else if (TimeCategory.isBarrier(function)) {
        team(rank.id).addBarrier(lane, site, time);
      }
    } else if (lane != rank.lane) {
      onWorkers.merge(names.charged(site), time, Long::sum);
    } else if (names.category(site) == TimeCategory.USEFUL && !function.equals(Callers.COMPUTING)) {
      onMain.addTo(site, time);
    }
  }

  private int serialSite() {
    Map<String, Long> alone = new HashMap<>();
    for (var site : onMain) {
      alone.merge(names.charged(site.key), site.value, Long::sum);
    }
    // A function that has under 1% of the main thread's work is not worth naming.
    long least = alone.values().stream().mapToLong(Long::longValue).sum() / 100;
    alone
        .entrySet()
        .removeIf(
            f ->
                f.getValue() < least
                    || onWorkers.getOrDefault(f.getKey(), 0L) > f.getValue() / SERIAL_PART);
    Comparator<Integer> byName =
        Comparator.comparing(site -> names.function(site) + names.source(site));
    return Arrays.stream(onMain.keys().toArray())
        .boxed()
        .filter(site -> alone.getOrDefault(names.function(site), 0L) > 0)
        .max(
            Comparator.comparingLong((Integer site) -> alone.getOrDefault(names.function(site), 0L))
                .thenComparingLong(onMain::get)
                .thenComparing(byName))
        .or(
            () ->
                Arrays.stream(beforeRegions.keys().toArray())
                    .boxed()
                    .max(
                        Comparator.<Integer>comparingLong(beforeRegions::get)
                            .thenComparing(byName)))
        .orElse(Values.NONE);
  }

  private Cause cause(boolean serial, int site, ToLongFunction<TimeSplit.Share> idle) {
    int rank =
        split.ranks().stream()
            .max(Comparator.comparingLong(idle))
            .map(TimeSplit.Share::rank)
            .orElse(Values.NONE);
    return new Cause(serial, site, rank, split.ranks().stream().mapToLong(idle).sum(), gain(idle));
  }

  private long gain(ToLongFunction<TimeSplit.Share> idle) {
    return split.mostBusy()
        - split.ranks().stream()
            .mapToLong(share -> share.busy() - idle.applyAsLong(share) / share.threads())
            .max()
            .orElse(0);
  }

  private static long unused(TimeSplit.Share share) {
    return share.threads() == 1 ? 0 : share.compute() * share.threads() - share.useful();
  }
}
