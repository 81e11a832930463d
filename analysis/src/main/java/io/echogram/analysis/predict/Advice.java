package io.echogram.analysis.predict;

import io.echogram.analysis.measure.Cells;
import io.echogram.analysis.measure.TooLargeException;
import io.echogram.analysis.measure.time.Profile;
import io.echogram.analysis.measure.time.WaitPlaces;
import io.echogram.analysis.path.Causes;
import io.echogram.analysis.run.Catalog;
import io.echogram.analysis.run.Query;
import io.echogram.analysis.run.RunView;
import io.echogram.analysis.time.Activity;
import io.echogram.analysis.time.CallPaths;
import io.echogram.analysis.time.FunctionTime;
import io.echogram.analysis.time.TimeSplit;
import io.echogram.schemas.Durations;
import io.echogram.schemas.MpiCall;
import io.echogram.schemas.Values;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.LongUnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What to fix first in a finished run, and what the replays with no change and on an ideal network
 * take. Times are nanoseconds.
 *
 * @param whyNot why there are no figures; null if there are
 */
public record Advice(@Nullable String whyNot, long replayed, long ideal, List<Fix> fixes) {
  /**
   * @param what a sentence
   * @param rank NONE for all
   */
  public record Fix(
      String what, int rank, @Nullable String function, @Nullable String source, long gain) {}

  private record Idea(Change change, Fix fix) {}

  private static final int MOST_FIXES = 3;
  private static final int MOST_CAUSES = 4;
  private static final int MOST_SLOW_RANKS = 16;

  /** Of the run's time, or of all ranks' time: less is not worth a word. */
  private static final double WORTH = 0.02;

  /** A function that takes this many times the mean is out of balance. */
  private static final double UNEVEN = 1.1;

  /** An idea that gains not this many times more than a narrower one says the same. */
  private static final double MORE = 1.3;

  public static Advice of(RunView run) {
    return run.once(
        Advice.class,
        same -> {
          String why = Prediction.whyNot(same);
          try {
            return why == null
                ? work(same)
                : new Advice(why, Values.UNKNOWN, Values.UNKNOWN, List.of());
          } catch (TooLargeException e) {
            return new Advice(
                "The run cannot be replayed, since " + e.getMessage() + ".",
                Values.UNKNOWN,
                Values.UNKNOWN,
                List.of());
          }
        });
  }

  /**
   * @param whole the split of the whole run. NaN without a replay
   */
  public double serialisation(TimeSplit whole) {
    return (double) whole.mostCompute() / idealLength(whole);
  }

  public double transfer(TimeSplit whole) {
    return idealLength(whole) / (double) whole.length();
  }

  private double idealLength(TimeSplit whole) {
    return whyNot != null
        ? Double.NaN
        : (double) Math.max(whole.mostCompute(), Math.min(ideal, whole.length()));
  }

  private static Advice work(RunView run) {
    // Another thread may be at the causes already.
    Wire.of(run);
    long length = run.end() - run.start();
    double allTime = (double) length * Activity.of(run).mpiRanks().size();
    TimeSplit split = TimeSplit.whole(run, Query.ALL);
    boolean waits = split.total(TimeSplit.Share::waiting) >= WORTH * allTime;
    List<Causes.Cause> causes =
        waits
            ? Causes.of(run, Query.ALL).stream()
                .filter(each -> !MpiCall.ofSimGrid(each.function()).kind().blocks())
                .toList()
            : List.of();
    List<Idea> ideas = ideas(run, causes);
    Rerun rerun =
        new Rerun(
            run,
            Stream.concat(Stream.of(Change.NONE, Change.IDEAL), ideas.stream().map(Idea::change))
                .toList(),
            null);
    long[] durations = rerun.durations();
    // A gain is a share of the replay, which keeps the replay's own error out of it.
    LongUnaryOperator gainOf =
        changed ->
            Math.round(
                (double) length
                    * (double) (durations[0] - changed)
                    / (double) Math.max(1, durations[0]));
    List<Fix> fixes = new ArrayList<>();
    for (int at = 0; at < ideas.size(); at++) {
      Fix idea = ideas.get(at).fix;
      fixes.add(
          new Fix(
              idea.what,
              idea.rank,
              idea.function,
              idea.source,
              gainOf.applyAsLong(durations[2 + at])));
    }
    long narrowest = fixes.stream().mapToLong(Fix::gain).max().orElse(0);
    // Even work cannot beat the mean rank's computing, nor gain what the network alone would.
    double atMost = (double) durations[1] - split.meanCompute();
    if (!causes.isEmpty() && atMost >= Math.max(WORTH * length, MORE * narrowest)) {
      long gain =
          gainOf.applyAsLong(
              new Rerun(run, List.of(Change.BALANCED), rerun.phases()).durations()[0]);
      Causes.Cause first = causes.get(0);
      if (gain >= MORE * narrowest) {
        fixes.add(
            new Fix(
                "Even out the work between all ranks. Most waits go back to "
                    + first.words(run.catalog())
                    + ".",
                Values.NONE,
                first.function(),
                first.source(),
                gain));
      }
    }
    fixes.add(network(run, length - durations[1]));
    return new Advice(
        null,
        durations[0],
        durations[1],
        fixes.stream()
            .filter(fix -> fix.gain > 0 && fix.gain >= WORTH * length)
            .sorted(Comparator.comparingLong(fix -> -fix.gain))
            .limit(MOST_FIXES)
            .toList());
  }

  /**
   * For each of the costliest causes, to bring its function down to the mean on the ranks where it
   * is above.
   */
  private static List<Idea> ideas(RunView run, List<Causes.Cause> causes) {
    Catalog names = run.catalog();
    Map<String, Map<Integer, Long>> times = new HashMap<>();
    causes.forEach(cause -> times.put(cause.function(), new TreeMap<>()));
    if (!causes.isEmpty()) {
      FunctionTime.forEach(
          run,
          Query.ALL,
          FunctionTime.By.RANK,
          each ->
              times
                  .getOrDefault(each.function(), new HashMap<>())
                  .put(each.rank(), each.exclusive()));
    }
    List<Idea> ideas = new ArrayList<>();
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
      String place =
          cause.function().equals(CallPaths.COMPUTING)
              ? "the computing" + (cause.source() == null ? "" : " before " + cause.source())
              : cause.function() + (cause.source() == null ? "" : " (" + cause.source() + ")");
      if (slow.stream().anyMatch(each -> each.rank() == cause.rank())) {
        String what =
            "Bring %s on %s%s down to the mean of all ranks, from %s to %s."
                .formatted(
                    place,
                    names.name(cause.rank()),
                    slow.size() == 1
                        ? ""
                        : slow.size() == 2
                            ? " and one other rank"
                            : " and " + (slow.size() - 1) + " other ranks",
                    Durations.describe(own.getOrDefault(cause.rank(), 0L)),
                    Durations.describe(Math.round(mean)));
        ideas.add(
            new Idea(
                Change.of(slow), new Fix(what, cause.rank(), cause.function(), cause.source(), 0)));
      }
    }
    return ideas;
  }

  /** Its place is the call that spends most time communicating without waiting. */
  private static Fix network(RunView run, long gain) {
    Cells sites = new Cells(1, List.of(Cells.Fold.SUM));
    Catalog names = run.catalog();
    run.unmerged(
        Profile.MEASURE,
        Query.ALL,
        (rows, row) -> {
          if (names.call(rows.get(row, Profile.SITE)).kind().blocks()) {
            sites.add(sites.at(rows.get(row, Profile.SITE)), 1, rows.get(row, Profile.INCLUSIVE));
          }
        });
    run.unmerged(
        WaitPlaces.MEASURE,
        Query.ALL,
        (rows, row) ->
            sites.add(
                sites.at(rows.get(row, WaitPlaces.SITE)), 1, -rows.get(row, WaitPlaces.TIME)));
    long site =
        IntStream.range(0, sites.size())
            .boxed()
            .max(
                Comparator.comparingLong((Integer cell) -> sites.get(cell, 1))
                    .thenComparing(
                        cell ->
                            names.function(sites.get(cell, 0)) + names.source(sites.get(cell, 0))))
            .map(cell -> sites.get(cell, 0))
            .orElse((long) Values.NONE);
    String place =
        site == Values.NONE
            ? ""
            : " Most of it is in "
                + names.function(site)
                + (names.source(site) == null ? "" : " (" + names.source(site) + ")")
                + ".";
    return new Fix(
        "Send less, or overlap it with work: this is the gain if transfers took no time." + place,
        Values.NONE,
        names.function(site),
        names.source(site),
        gain);
  }
}
