package io.echogram.analysis.predict;

import io.echogram.analysis.measure.Cells;
import io.echogram.analysis.measure.TooLargeException;
import io.echogram.analysis.measure.rank.CollectiveCalls;
import io.echogram.analysis.measure.time.Profile;
import io.echogram.analysis.measure.time.WaitPlaces;
import io.echogram.analysis.path.Causes;
import io.echogram.analysis.run.Catalog;
import io.echogram.analysis.run.Folders;
import io.echogram.analysis.run.Query;
import io.echogram.analysis.run.RangeCache;
import io.echogram.analysis.run.RunView;
import io.echogram.analysis.time.Activity;
import io.echogram.analysis.time.Starvation;
import io.echogram.analysis.time.TimeSplit;
import io.echogram.schemas.MpiCall;
import io.echogram.schemas.Values;
import io.echogram.schemas.avro.RunState;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * What to fix first in a finished run, or in a part of it.
 *
 * @param whyNot why there are no figures; null if there are
 * @param ideal the run on an ideal network; null if there are no figures
 * @param doubts about all the gains, a sentence each
 */
public record Advice(
    @Nullable String whyNot, @Nullable Prediction ideal, List<Fix> fixes, List<String> doubts) {
  /**
   * @param what a sentence
   * @param rank NONE for all
   */
  public record Fix(
      String what, int rank, @Nullable String function, @Nullable String source, Prediction with) {
    /** In nanoseconds. */
    public long gain() {
      return with.gain();
    }
  }

  private static final int MOST_FIXES = 3;

  /** Of the run's time, or of all ranks' time: less is not worth a word. */
  private static final double WORTH = 0.02;

  /** A fix that gains not this many times more than a narrower one says the same. */
  private static final double MORE = 1.3;

  /** Sharing links anew for each fix takes long beyond so many transfers times ranks. */
  private static final long MOST_SHARED = 1_000_000;

  /** Fewer ranks than this make that no quicker. */
  private static final int FEW_RANKS = 40;

  /** What to know of a fix's gain, a sentence each. */
  public List<String> notes(Fix fix) {
    List<String> notes = new ArrayList<>(doubts);
    if (fix.with.links() == Prediction.Links.TOO_MANY) {
      notes.add(
          "In a run of this size, fixes assume that links stay shared as they were; 'echogram predict' shares them anew.");
    } else if (fix.with.isRange()) {
      notes.add(fix.with.links().sentence());
    }
    return notes;
  }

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
                : new Advice(why, null, List.of(), List.of());
          } catch (TooLargeException e) {
            return new Advice(
                "The run cannot be replayed, since " + e.why() + ".", null, List.of(), List.of());
          }
        });
  }

  /**
   * @param whole the split of the whole run. NaN without a replay
   */
  public double serialisation(TimeSplit whole) {
    return (double) whole.mostBusy() / idealLength(whole);
  }

  public double transfer(TimeSplit whole) {
    return idealLength(whole) / (double) whole.working();
  }

  private double idealLength(TimeSplit whole) {
    return ideal == null
        ? Double.NaN
        : (double)
            Math.max(
                whole.mostBusy(),
                whole.working() - Math.max(0, whole.length() - ideal.predicted()));
  }

  private static Advice work(RunView run, Query range) {
    // Another thread may be at the causes already.
    Predictor predictor = new Predictor(run, range, isSmall(run));
    long length = run.duration(range);
    double allTime = (double) length * Activity.of(run).mpiRanks().size();
    TimeSplit split = TimeSplit.whole(run, range);
    boolean waits = split.total().waiting() >= WORTH * allTime;
    List<CandidateFix> candidates =
        waits && CandidateFix.canGain(run, range, WORTH * length)
            ? CandidateFix.of(run, range, causes(run, range))
            : List.of();
    List<Change> changes = new ArrayList<>(List.of(Change.IDEAL));
    candidates.forEach(candidate -> changes.add(candidate.change()));
    boolean mayBeUneven = waits && split.meanBusy() * split.ranks().size() >= WORTH * length;
    if (mayBeUneven) {
      changes.add(Change.NO_WORK);
    }
    EvenWork work = new EvenWork(split.ranks().size());
    List<Prediction> replayed =
        mayBeUneven ? predictor.replay(changes, work) : predictor.replay(changes);
    Prediction ideal = replayed.get(0);
    List<Fix> fixes = new ArrayList<>();
    for (int at = 0; at < candidates.size(); at++) {
      CandidateFix candidate = candidates.get(at);
      Causes.Cause cause = candidate.cause();
      if ((double) replayed.get(1 + at).gain() >= WORTH * length / 2) {
        fixes.add(
            new Fix(
                candidate.what(),
                cause.rank(),
                cause.function(),
                cause.source(),
                predictor.share(candidate.change(), replayed.get(1 + at))));
      }
    }
    long narrowest = fixes.stream().mapToLong(Fix::gain).max().orElse(0);
    // Even work takes a replay of its own. It cannot beat the mean rank's computing, nor gain what
    // the network alone would, nor beat having no work.
    double least = Math.max(WORTH * length, MORE * narrowest);
    if (mayBeUneven
        && (double) ideal.predicted() - split.meanCompute() >= least
        && replayed.get(changes.size() - 1).gain() >= least
        && !causes(run, range).isEmpty()) {
      Prediction even = predictor.predict(Change.BALANCED, work);
      Causes.Cause first = causes(run, range).get(0);
      if (even.gain() >= MORE * narrowest) {
        fixes.add(
            new Fix(
                "Even out the work between all ranks. "
                    + (!candidates.isEmpty() && candidates.get(0).cause().equals(first)
                        ? "Above all, " + candidates.get(0).what()
                        : "The largest cause of waiting is " + first.words(run.catalog()) + "."),
                Values.NONE,
                first.function(),
                first.source(),
                even));
      }
    }
    // The transfers of a starved rank are slow because it is not running, and no network mends
    // that.
    if (Starvation.of(run, range).isEmpty()) {
      fixes.add(network(run, range, ideal));
    }
    return new Advice(
        null,
        ideal,
        fixes.stream()
            .filter(fix -> fix.gain() > 0 && fix.gain() >= WORTH * length)
            .sorted(Comparator.comparingLong(fix -> -fix.gain()))
            .limit(MOST_FIXES)
            .toList(),
        Doubts.of(run, range));
  }

  private static boolean isSmall(RunView run) {
    long[] transfers = {run.total(RunState::getMessages)};
    run.unmerged(
        CollectiveCalls.MEASURE,
        Query.ALL,
        (rows, row) -> transfers[0] += rows.get(row, CollectiveCalls.CALLS));
    return transfers[0] * Math.max(FEW_RANKS, Activity.of(run).mpiRanks().size()) <= MOST_SHARED;
  }

  private static List<Causes.Cause> causes(RunView run, Query range) {
    return Causes.of(run, range).stream()
        .filter(each -> CandidateFix.isWork(each.function()))
        .toList();
  }

  /** Its place is the call that spends most time communicating without waiting. */
  private static Fix network(RunView run, Query range, Prediction ideal) {
    Cells sites = new Cells(1, List.of(Cells.Fold.SUM));
    Catalog names = run.catalog();
    run.unmerged(
        Profile.MEASURE,
        range,
        (rows, row) -> {
          MpiCall call = names.call(rows.get(row, Profile.SITE));
          if (call.kind().blocks() && !call.isOnFile()) {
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
        ideal);
  }
}
