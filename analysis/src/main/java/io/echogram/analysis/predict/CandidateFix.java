package io.echogram.analysis.predict;

import io.echogram.analysis.path.Causes;
import io.echogram.analysis.run.Catalog;
import io.echogram.analysis.run.Folders;
import io.echogram.analysis.run.Query;
import io.echogram.analysis.run.RunView;
import io.echogram.analysis.time.Activity;
import io.echogram.analysis.time.FunctionTime;
import io.echogram.schemas.Callers;
import io.echogram.schemas.Durations;
import io.echogram.schemas.MpiCall;
import io.echogram.schemas.rows.TimeCategory;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** A change that may shorten a run, and what to say of it if it does. */
record CandidateFix(Change change, String what, Causes.Cause cause) {
  private static final int MOST_CAUSES = 4;
  private static final int MOST_SLOW_RANKS = 16;

  /** A function that takes this many times the mean is out of balance. */
  private static final double UNEVEN = 1.1;

  /** Whether any fix could gain so much. This needs no causes, which take long to find. */
  static boolean canGain(RunView run, Query range, double gain) {
    Map<String, LongSummaryStatistics> times = new HashMap<>();
    FunctionTime.forEach(
        run,
        range,
        FunctionTime.By.CHARGED,
        each ->
            times
                .computeIfAbsent(each.function(), function -> new LongSummaryStatistics())
                .accept(each.exclusive()));
    int ranks = Activity.of(run).mpiRanks().size();
    return times.entrySet().stream()
        .anyMatch(
            function -> {
              double most = (double) function.getValue().getMax();
              double mean = (double) function.getValue().getSum() / ranks;
              return most > UNEVEN * mean
                  && (most - mean) * MOST_SLOW_RANKS >= gain
                  && isWork(function.getKey());
            });
  }

  /** The time of a call that waits follows from its partners. */
  static boolean isWork(String function) {
    MpiCall call = MpiCall.ofSimGrid(function);
    return !call.kind().blocks()
        && !TimeCategory.isWaiting(function)
        && !function.equals(TimeCategory.BETWEEN_POLLS);
  }

  /**
   * For each of the costliest causes, a fix that reduces its function to the mean on the ranks
   * where it is above.
   */
  static List<CandidateFix> of(RunView run, Query range, List<Causes.Cause> causes) {
    Catalog names = run.catalog();
    Map<String, Map<Integer, Long>> times = new HashMap<>();
    causes.forEach(cause -> times.put(cause.function(), new TreeMap<>()));
    FunctionTime.forEach(
        run,
        range,
        FunctionTime.By.CHARGED,
        each ->
            times
                .getOrDefault(each.function(), new HashMap<>())
                .put(each.rank(), each.exclusive()));
    List<CandidateFix> candidates = new ArrayList<>();
    Set<String> tried = new HashSet<>();
    for (Causes.Cause cause : causes) {
      if (tried.size() == MOST_CAUSES || !tried.add(cause.function())) {
        continue;
      }
      Map<Integer, Long> own = times.getOrDefault(cause.function(), Map.of());
      double mean =
          (double) own.values().stream().mapToLong(Long::longValue).sum()
              / Activity.of(run).mpiRanks().size();
      List<Change.Speedup> slow =
          own.entrySet().stream()
              .filter(rank -> rank.getValue() > UNEVEN * mean)
              .sorted(Comparator.comparingLong(rank -> -rank.getValue()))
              .limit(MOST_SLOW_RANKS)
              .map(
                  rank ->
                      new Change.Speedup(
                          rank.getKey(), cause.function(), true, rank.getValue() / mean))
              .toList();
      if (slow.stream().anyMatch(each -> each.rank() == cause.rank())) {
        String what =
            describe(
                cause,
                own.getOrDefault(cause.rank(), 0L),
                Math.round(mean),
                slow.size() - 1,
                names);
        candidates.add(new CandidateFix(Change.of(slow), what, cause));
      }
    }
    return candidates;
  }

  private static String describe(
      Causes.Cause cause, long own, long mean, int others, Catalog names) {
    boolean computing = cause.function().equals(Callers.COMPUTING);
    return (computing
                ? "%s computes for %s, and the mean rank for %4$s."
                : "%s spends %s in %s, and the mean rank %s.")
            .formatted(
                names.name(cause.rank()),
                Durations.describe(own),
                cause.place(),
                Durations.describe(mean))
        + (others == 0
            ? ""
            : others == 1
                ? " One other rank is above the mean too."
                : " " + others + " other ranks are above the mean too.")
        + (computing && cause.source() != null
            ? " Look first at the code before " + Folders.omit(cause.source()) + "."
            : "");
  }
}
