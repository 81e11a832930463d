package io.echogram.analysis.check;

import static io.echogram.schemas.Values.NONE;

import io.echogram.analysis.measure.Cells;
import io.echogram.analysis.measure.time.Profile;
import io.echogram.analysis.measure.time.WaitPlaces;
import io.echogram.analysis.path.Causes;
import io.echogram.analysis.run.Catalog;
import io.echogram.analysis.run.Query;
import io.echogram.analysis.run.RunView;
import io.echogram.analysis.time.Activity;
import io.echogram.analysis.time.CallPaths;
import io.echogram.analysis.time.LinkWaits;
import io.echogram.analysis.time.TimeSplit;
import io.echogram.analysis.time.UnknownWaits;
import io.echogram.schemas.Durations;
import io.echogram.schemas.Values;
import io.echogram.schemas.rows.TimeCategory;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.ToDoubleFunction;
import org.jspecify.annotations.Nullable;

/** Finds the waits, the polling and the imbalance that cost a run most. */
final class Inefficiencies {
  /** Of all ranks' time. */
  private static final double COSTLY = 0.05;

  private static final double UNBALANCED = 0.85;

  /** Fewer tests than this, on the mean rank, are no loop. */
  private static final int LEAST_POLLS = 10;

  /** What is said of a kind of {@link Wait}. */
  private record Wording(FindingKind kind, String doing, String nextStep) {}

  private record Place(int site, String words) {}

  private static final List<Wording> WORDINGS =
      List.of(
          new Wording(
              FindingKind.LATE_SENDER,
              "waiting for messages that had not been sent",
              "Give the late rank less work, send earlier, or do useful work between MPI_Irecv and its wait."),
          new Wording(
              FindingKind.LATE_RECEIVER,
              "in sends whose receive had not been posted",
              "Post the receive earlier with MPI_Irecv, or do useful work between MPI_Isend and its wait."),
          new Wording(
              FindingKind.COLLECTIVE_WAIT,
              "in collectives, waiting for the last rank to arrive",
              "Even out the work before the collective."),
          new Wording(
              FindingKind.LATE_ROOT,
              "in broadcasts and scatters, waiting for the root",
              "Give the root less work, or let it call the collective before it does that work."),
          new Wording(
              FindingKind.EARLY_REDUCE,
              "as the root of a reduction or gather, waiting for the last rank to arrive",
              "Even out the work before the collective, or use MPI_Ireduce or MPI_Igather."));

  private final RunView run;
  private final Catalog names;
  private final TimeSplit split;
  private final double allTime;
  private @Nullable List<Causes.Cause> causes;

  Inefficiencies(RunView run) {
    this.run = run;
    names = run.catalog();
    split = TimeSplit.whole(run, Query.ALL);
    allTime = split.total(share -> share.life() - share.startup());
  }

  void check(List<Finding> findings) {
    if (split.ranks().size() > 1 && split.length() > 0) {
      checkWaits(findings);
      checkPolling(findings);
      checkBalance(findings);
    }
    ThreadImbalance.check(run, split, findings);
    IoBound.check(run, split, findings);
  }

  private void checkWaits(List<Finding> findings) {
    long[] totals = new long[WORDINGS.size()];
    Map<Integer, LinkWaits> costliest = new TreeMap<>();
    LinkWaits.forEach(
        run,
        Query.ALL,
        link -> {
          totals[link.kind()] += link.time();
          costliest.merge(link.kind(), link, (top, next) -> next.time() > top.time() ? next : top);
        });
    costliest.forEach(
        (kind, link) -> {
          if (totals[kind] >= COSTLY * allTime) {
            findings.add(describe(link, totals[kind]));
          }
        });
  }

  private Finding describe(LinkWaits top, long total) {
    Wording wording = WORDINGS.get(top.kind());
    Place place = place(top);
    ToDoubleFunction<Causes.Cause> weight = each -> each.byKind()[top.kind()];
    boolean partial =
        UnknownWaits.of(run).all().stream()
            .anyMatch(doubt -> doubt.family() == UnknownWaits.Family.of(top.kind()));
    return wording
        .kind
        .finding(
            "%sThe ranks spent %s%s, %s of their time, %s."
                .formatted(
                    origin(weight, "this waiting"),
                    partial ? "at least " : "",
                    Durations.describe(total),
                    Phrases.percent(total / allTime),
                    wording.doing),
            "%s waited longest for %s: %s in %s%s."
                .formatted(
                    names.name(top.rank()),
                    names.name(top.cause()),
                    Durations.describe(top.time()),
                    Phrases.count(top.count(), "call"),
                    place.words),
            wording.nextStep,
            total / allTime)
        .at(
            names.name(root(weight).map(Causes.Cause::rank).orElse(top.cause())),
            names.source(place.site));
  }

  /**
   * Callers, and the sites of collectives, are kept by the rank that waits, and not by whom it
   * waits for. So they are the link's only as far as the rank's other places leave no doubt.
   */
  private Place place(LinkWaits link) {
    Cells places = run.cells(WaitPlaces.MEASURE, run.settledTotals(Query.ALL));
    int top = NONE;
    long all = 0;
    for (int cell : places.rows().order(WaitPlaces.TIME, WaitPlaces.CALLERS, WaitPlaces.SITE)) {
      if (places.get(cell, WaitPlaces.RANK) == link.rank()
          && places.get(cell, WaitPlaces.KIND) == link.kind()
          && (link.site() == NONE || places.get(cell, WaitPlaces.SITE) == link.site())) {
        all += places.get(cell, WaitPlaces.TIME);
        top = places.get(cell, WaitPlaces.SITE) == NONE ? top : cell;
      }
    }
    if (top == NONE) {
      return new Place(NONE, link.call() == null ? "" : ", the largest part in " + link.call());
    }
    CallPaths paths = CallPaths.of(run);
    int site = (int) places.get(top, WaitPlaces.SITE);
    String path = paths.place(site, places.get(top, WaitPlaces.CALLERS));
    long elsewhere = all - places.get(top, WaitPlaces.TIME);
    long atSite = link.site() == NONE ? link.time() : link.timeInCall();
    if (2 * (atSite - elsewhere) > link.time()) {
      return new Place(site, ", most of it in " + path);
    }
    if (link.site() == NONE) {
      return new Place(site, ". The largest part of its waits for all ranks is in " + path);
    }
    return new Place(
        site,
        (2 * atSite > link.time() ? ", most of it in " : ", the largest part in ")
            + (elsewhere == 0 ? path : paths.place(site, Values.UNKNOWN)));
  }

  private List<Causes.Cause> causes() {
    causes = causes == null ? Causes.current(run) : causes;
    return causes;
  }

  private Optional<Causes.Cause> root(ToDoubleFunction<Causes.Cause> weight) {
    return causes().stream()
        .max(Comparator.comparingDouble(weight))
        .filter(each -> weight.applyAsDouble(each) > 0);
  }

  /** A sentence to lead with, or nothing. */
  private String origin(ToDoubleFunction<Causes.Cause> weight, String waits) {
    return root(weight)
        .map(
            root ->
                "%s causes %s of %s%s. "
                    .formatted(
                        root.words(names),
                        Phrases.percent(
                            weight.applyAsDouble(root)
                                / causes().stream().mapToDouble(weight).sum()),
                        Causes.areOnlyRecent(run) ? "the most recent waiting" : waits,
                        UnknownWaits.of(run).why(root.rank()) == null
                            ? ""
                            : ", although the trace cannot tell whether it was waiting too"))
        .orElse("");
  }

  private void checkPolling(List<Finding> findings) {
    List<Activity.Rank> ranks = Activity.of(run).mpiRanks();
    long time = ranks.stream().mapToLong(rank -> rank.pollTime).sum();
    long polls = ranks.stream().mapToLong(rank -> rank.polls).sum();
    double lives = ranks.stream().mapToLong(rank -> rank.until - rank.born).sum();
    // Ranks that sleep between their polls already poll seldom.
    boolean seldom = ranks.stream().mapToLong(rank -> rank.betweenPolls).sum() > 2 * time;
    if (seldom || time < COSTLY * lives || polls < (long) LEAST_POLLS * ranks.size()) {
      return;
    }
    Cells sites = new Cells(2, List.of(Cells.Fold.SUM));
    run.unmerged(
        Profile.MEASURE,
        Query.ALL,
        (rows, row) -> {
          long site = rows.get(row, Profile.SITE);
          if (names.call(site).kind().isPoll()
              && !TimeCategory.BETWEEN_POLLS.equals(names.function(site))) {
            sites.add(
                sites.at(rows.get(row, Profile.RANK), rows.get(row, Profile.SITE)),
                2,
                rows.get(row, Profile.INCLUSIVE));
          }
        });
    int top = sites.rows().order(2, 0, 1)[sites.size() - 1];
    int site = (int) sites.get(top, 1);
    String caller = names.sites().get(site).getCaller();
    findings.add(
        FindingKind.POLLING
            .finding(
                "The ranks spent %s, %s of their time, in %s."
                    .formatted(
                        Durations.describe(time),
                        Phrases.percent(time / lives),
                        Phrases.count(polls, "test") + " and probes"),
                "%s polled longest: %s in %s%s."
                    .formatted(
                        names.name(sites.get(top, 0)),
                        Durations.describe(sites.get(top, 2)),
                        caller == null ? "" : caller + "/",
                        CallPaths.of(run).place(site, Values.UNKNOWN)),
                "Poll less often, or block in MPI_Wait or MPI_Probe when there is nothing else to do.",
                time / lives)
            .at(names.name(sites.get(top, 0)), names.source(site)));
  }

  private void checkBalance(List<Finding> findings) {
    double excess = split.mostBusy() - split.meanBusy();
    if (!(split.loadBalance() < UNBALANCED) || excess < COSTLY * split.length()) {
      return;
    }
    TimeSplit.Share busiest =
        Collections.max(split.ranks(), Comparator.comparingLong(TimeSplit.Share::busy));
    findings.add(
        FindingKind.IMBALANCE
            .finding(
                "%sThe load balance is %s: spreading the work evenly could save up to %s."
                    .formatted(
                        origin(Causes.Cause::caused, "all waiting"),
                        Phrases.percent(split.loadBalance()),
                        Durations.describe(Math.round(excess))),
                "%s %s for %s, and the average rank for %s."
                    .formatted(
                        names.name(busiest.rank()),
                        busiest.io() > COSTLY * busiest.busy()
                            ? "computes or is in I/O"
                            : "computes",
                        Durations.describe(busiest.busy()),
                        Durations.describe(Math.round(split.meanBusy()))),
                "Move work from " + names.name(busiest.rank()) + " to the others.",
                excess / split.length())
            .at(names.name(busiest.rank()), null));
  }
}
