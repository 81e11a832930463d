package io.echogram.analysis.predict;

import io.echogram.analysis.measure.Cells;
import io.echogram.analysis.measure.TooLargeException;
import io.echogram.analysis.measure.time.Profile;
import io.echogram.analysis.measure.time.WaitPlaces;
import io.echogram.analysis.path.Causes;
import io.echogram.analysis.run.Catalog;
import io.echogram.analysis.run.Folders;
import io.echogram.analysis.run.Query;
import io.echogram.analysis.run.RangeCache;
import io.echogram.analysis.run.RunView;
import io.echogram.analysis.time.Activity;
import io.echogram.analysis.time.TimeSplit;
import io.echogram.schemas.Values;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.LongUnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * What to fix first in a finished run, or in a part of it, and what the replays with no change and
 * on an ideal network take. Times are nanoseconds.
 *
 * @param whyNot why there are no figures; null if there are
 */
public record Advice(
    @Nullable String whyNot, long recorded, long replayed, long ideal, List<Fix> fixes) {
  /**
   * @param what a sentence
   * @param rank NONE for all
   */
  public record Fix(
      String what, int rank, @Nullable String function, @Nullable String source, long gain) {}

  private static final int MOST_FIXES = 3;

  /** Of the run's time, or of all ranks' time: less is not worth a word. */
  private static final double WORTH = 0.02;

  /** A fix that gains not this many times more than a narrower one says the same. */
  private static final double MORE = 1.3;

  /** A replay that is further off than this share of the run has missed much of it. */
  private static final double TRUSTED = 0.1;

  public static Advice of(RunView run, Query range) {
    return RangeCache.once(
        run,
        Advice.class,
        range,
        same -> {
          String why = Prediction.whyNot(same);
          try {
            return why == null
                ? work(same, range.rangeOnly())
                : new Advice(why, Values.UNKNOWN, Values.UNKNOWN, Values.UNKNOWN, List.of());
          } catch (TooLargeException e) {
            return new Advice(
                "The run cannot be replayed, since " + e.why() + ".",
                Values.UNKNOWN,
                Values.UNKNOWN,
                Values.UNKNOWN,
                List.of());
          }
        });
  }

  /** Why the gains are rough, as a sentence; null if nothing says so. */
  public @Nullable String doubt() {
    double error = new Prediction(recorded, replayed, replayed, List.of()).error();
    return whyNot == null && Math.abs(error) > TRUSTED
        ? "With no change, the replay is off by %s%%, so these gains are rough."
            .formatted(Math.round(100 * Math.abs(error)))
        : null;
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

  private static Advice work(RunView run, Query range) {
    // Another thread may be at the causes already.
    NetworkModel.of(run);
    long length = run.duration(range);
    double allTime = (double) length * Activity.of(run).mpiRanks().size();
    TimeSplit split = TimeSplit.whole(run, range);
    boolean waits = split.total(TimeSplit.Share::waiting) >= WORTH * allTime;
    List<CandidateFix> candidates =
        waits && CandidateFix.canGain(run, range, WORTH * length)
            ? CandidateFix.of(run, range, causes(run, range))
            : List.of();
    List<Change> changes = new ArrayList<>(List.of(Change.NONE, Change.IDEAL));
    candidates.forEach(candidate -> changes.add(candidate.change()));
    if (waits) {
      changes.add(Change.NO_WORK);
    }
    TimedReplay replay = new TimedReplay(run, range, changes, null);
    long[] durations = replay.durations();
    // A gain is a share of the replay, which keeps the replay's own error out of it.
    LongUnaryOperator gainOf =
        changed ->
            Math.round(
                (double) length
                    * (double) (durations[0] - changed)
                    / (double) Math.max(1, durations[0]));
    List<Fix> fixes = new ArrayList<>();
    for (int at = 0; at < candidates.size(); at++) {
      Causes.Cause cause = candidates.get(at).cause();
      fixes.add(
          new Fix(
              candidates.get(at).what(),
              cause.rank(),
              cause.function(),
              cause.source(),
              gainOf.applyAsLong(durations[2 + at])));
    }
    long narrowest = fixes.stream().mapToLong(Fix::gain).max().orElse(0);
    // Even work takes a replay of its own. It cannot beat the mean rank's computing, nor gain what
    // the network alone would, nor beat having no work.
    double least = Math.max(WORTH * length, MORE * narrowest);
    if (waits
        && (double) durations[1] - split.meanCompute() >= least
        && gainOf.applyAsLong(durations[changes.indexOf(Change.NO_WORK)]) >= least
        && !causes(run, range).isEmpty()) {
      long gain =
          gainOf.applyAsLong(
              new TimedReplay(run, range, List.of(Change.BALANCED), replay.phases())
                  .durations()[0]);
      Causes.Cause first = causes(run, range).get(0);
      if (gain >= MORE * narrowest) {
        fixes.add(
            new Fix(
                "Even out the work between all ranks. The largest cause of waiting is "
                    + first.words(run.catalog())
                    + ".",
                Values.NONE,
                first.function(),
                first.source(),
                gain));
      }
    }
    fixes.add(network(run, range, length - durations[1]));
    return new Advice(
        null,
        length,
        durations[0],
        durations[1],
        fixes.stream()
            .filter(fix -> fix.gain > 0 && fix.gain >= WORTH * length)
            .sorted(Comparator.comparingLong(fix -> -fix.gain))
            .limit(MOST_FIXES)
            .toList());
  }

  private static List<Causes.Cause> causes(RunView run, Query range) {
    return Causes.of(run, range).stream()
        .filter(each -> CandidateFix.isWork(each.function()))
        .toList();
  }

  /** Its place is the call that spends most time communicating without waiting. */
  private static Fix network(RunView run, Query range, long gain) {
    Cells sites = new Cells(1, List.of(Cells.Fold.SUM));
    Catalog names = run.catalog();
    run.unmerged(
        Profile.MEASURE,
        range,
        (rows, row) -> {
          if (names.call(rows.get(row, Profile.SITE)).kind().blocks()) {
            sites.add(sites.at(rows.get(row, Profile.SITE)), 1, rows.get(row, Profile.INCLUSIVE));
          }
        });
    run.unmerged(
        WaitPlaces.MEASURE,
        range,
        (rows, row) ->
            sites.add(
                sites.at(rows.get(row, WaitPlaces.SITE)), 1, -rows.get(row, WaitPlaces.TIME)));
    int top =
        IntStream.range(0, sites.size())
            .boxed()
            .max(
                Comparator.comparingLong((Integer cell) -> sites.get(cell, 1))
                    .thenComparing(
                        cell ->
                            names.function(sites.get(cell, 0)) + names.source(sites.get(cell, 0))))
            .orElse(Values.NONE);
    long site = top == Values.NONE ? Values.NONE : sites.get(top, 0);
    long all = IntStream.range(0, sites.size()).mapToLong(cell -> sites.get(cell, 1)).sum();
    String source = names.source(site);
    String place =
        site == Values.NONE
            ? ""
            : (2 * sites.get(top, 1) > all
                    ? " Most of the transfer time is in "
                    : " The largest part of the transfer time is in ")
                + names.function(site)
                + (source == null ? "" : " (" + Folders.omit(source) + ")")
                + ".";
    return new Fix(
        "Send less data, or overlap communication with computation. The gain is what an infinitely fast network would save."
            + place,
        Values.NONE,
        names.function(site),
        source,
        gain);
  }
}
