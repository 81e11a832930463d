package io.echogram.analysis.check;

import static io.echogram.schemas.Values.NONE;

import io.echogram.analysis.measure.Cells;
import io.echogram.analysis.measure.time.WaitPlaces;
import io.echogram.analysis.path.Causes;
import io.echogram.analysis.run.Catalog;
import io.echogram.analysis.run.Query;
import io.echogram.analysis.run.RunView;
import io.echogram.analysis.time.CallPaths;
import io.echogram.analysis.time.LinkWaits;
import io.echogram.analysis.time.Starvation;
import io.echogram.analysis.time.TimeSplit;
import io.echogram.analysis.time.UnknownWaits;
import io.echogram.schemas.Callers;
import io.echogram.schemas.Durations;
import io.echogram.schemas.MpiCall;
import io.echogram.schemas.Values;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.IntPredicate;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Finds the waits and the imbalance that cost a run most. Those that go back to one cause are one
 * finding, of the kind of the costliest wait. A wait in a collective for the last rank is what an
 * imbalance looks like, so there the kind is {@code imbalance}.
 */
final class Inefficiencies {
  /** Of all ranks' time. */
  static final double COSTLY = 0.05;

  private static final double UNBALANCED = 0.85;

  /**
   * Ranks that cause this share of what the worst one does, in the same function, are named with
   * it.
   */
  private static final double ALIKE = 0.5;

  /**
   * What is said of a kind of {@link Wait}.
   *
   * @param otherwise what helps, beside less work on the late rank
   */
  private record Wording(FindingKind kind, String doing, String otherwise) {}

  private record Place(int site, String words) {}

  /**
   * @param root null if the trace does not tell
   * @param what a sentence, which does not name the root
   */
  private record Symptom(Causes.@Nullable Cause root, String what, Finding finding) {
    /** The same for symptoms of one cause. */
    Object cause() {
      return root == null ? finding.kind() : List.of(root.rank(), root.function());
    }
  }

  private static final List<Wording> WORDINGS =
      List.of(
          new Wording(
              FindingKind.LATE_SENDER,
              "waiting for messages that had not been sent",
              " If its messages do not depend on that work, send them before it."),
          new Wording(
              FindingKind.LATE_RECEIVER,
              "in sends whose receive had not been posted",
              " Or post its receives before that work, with MPI_Irecv."),
          new Wording(
              FindingKind.COLLECTIVE_WAIT,
              "in collectives, waiting for the last rank to arrive",
              ""),
          new Wording(
              FindingKind.LATE_ROOT,
              "in broadcasts and scatters, waiting for the root",
              " If the root's data does not depend on that work, call the collective before it."),
          new Wording(
              FindingKind.EARLY_REDUCE,
              "as the root of a reduction or gather, waiting for the last rank to arrive",
              ""));

  private final RunView run;
  private final Query range;
  private final Catalog names;
  private final TimeSplit split;
  private final double allTime;
  private @Nullable List<Causes.Cause> causes;

  Inefficiencies(RunView run, Query range) {
    this.run = run;
    this.range = range;
    names = run.catalog();
    split = TimeSplit.whole(run, range);
    allTime = split.total().life() - split.total().startup();
  }

  /** Whether findings of a kind come from here. */
  static boolean finds(FindingKind kind) {
    return Set.of(
                FindingKind.IMBALANCE,
                FindingKind.POLLING,
                FindingKind.THREAD_IMBALANCE,
                FindingKind.IO_BOUND)
            .contains(kind)
        || WORDINGS.stream().anyMatch(wording -> wording.kind == kind);
  }

  void check(List<Finding> findings) {
    ThreadImbalance.check(run, range, split, findings);
    IoBound.check(run, range, split, findings);
    if (split.ranks().size() < 2 || split.length() == 0) {
      return;
    }
    Polling.check(run, range, split, findings);
    Stream.concat(waits().stream(), imbalance().stream())
        .collect(
            Collectors.groupingBy(
                Symptom::cause, LinkedHashMap::new, Collectors.toCollection(ArrayList::new)))
        .values()
        .forEach(symptoms -> findings.add(merge(symptoms)));
  }

  /**
   * @param symptoms the waits, costliest first, and then any imbalance
   */
  private static Finding merge(List<Symptom> symptoms) {
    if (symptoms.get(0).finding.kind() == FindingKind.COLLECTIVE_WAIT
        && symptoms.get(symptoms.size() - 1).finding.kind() == FindingKind.IMBALANCE) {
      Collections.rotate(symptoms, 1);
    }
    Finding merged = symptoms.get(0).finding;
    for (Symptom other : symptoms.subList(1, symptoms.size())) {
      merged =
          merged.showingAs(
              other.finding,
              Finding.ALSO
                  + "%s: %s %s"
                      .formatted(
                          other.finding.kind().label(), other.what, other.finding.evidence()));
    }
    return merged;
  }

  /** The costliest first. */
  private List<Symptom> waits() {
    long[] totals = new long[WORDINGS.size()];
    Map<Integer, LinkWaits> costliest = new TreeMap<>();
    LinkWaits.forEach(
        run,
        range,
        link -> {
          totals[link.kind()] += link.time();
          costliest.merge(link.kind(), link, (top, next) -> next.time() > top.time() ? next : top);
        });
    return costliest.values().stream()
        .filter(link -> totals[link.kind()] >= COSTLY * allTime)
        .sorted(Comparator.comparingLong(link -> -totals[link.kind()]))
        .map(link -> describe(link, totals[link.kind()]))
        .toList();
  }

  private Symptom describe(LinkWaits top, long total) {
    Wording wording = WORDINGS.get(top.kind());
    Place place = place(top);
    ToDoubleFunction<Causes.Cause> weight = each -> each.byKind()[top.kind()];
    Causes.Cause root = root(weight, rank -> true);
    boolean partial =
        UnknownWaits.of(run).all().stream()
            .anyMatch(doubt -> doubt.family() == UnknownWaits.Family.of(top.kind()));
    String what =
        "The ranks spent %s%s, %s of their time, %s."
            .formatted(
                partial ? "at least " : "",
                Durations.describe(total),
                Phrases.percent(total / allTime),
                wording.doing);
    int rank = root == null ? top.cause() : root.rank();
    return new Symptom(
        root,
        what,
        wording
            .kind
            .finding(
                origin(root, weight, "this waiting") + what,
                "%s waited longest for %s: %s in %s%s."
                    .formatted(
                        names.name(top.rank()),
                        names.name(top.cause()),
                        Durations.describe(top.time()),
                        Phrases.count(top.count(), "call"),
                        place.words),
                nextStep(rank, root, weight, wording.otherwise),
                total / allTime)
            .at(names.name(rank), names.source(place.site)));
  }

  /**
   * Callers, and the sites of collectives, are kept by the rank that waits, and not by whom it
   * waits for. So they are the link's only as far as the rank's other places leave no doubt.
   */
  private Place place(LinkWaits link) {
    Cells places = run.cells(WaitPlaces.MEASURE, run.settledTotals(range));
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

  private Optional<Symptom> imbalance() {
    double excess = split.mostBusy() - split.meanBusy();
    if (!(split.loadBalance() < UNBALANCED) || excess < COSTLY * split.length()) {
      return Optional.empty();
    }
    // Of the ranks that have too much to do, the one that makes the others wait most.
    Map<Integer, TimeSplit.Share> overloaded =
        split.ranks().stream()
            .filter(share -> share.busy() - split.meanBusy() >= ALIKE * excess)
            .collect(Collectors.toMap(TimeSplit.Share::rank, share -> share));
    Causes.Cause root = root(Causes.Cause::caused, overloaded::containsKey);
    TimeSplit.Share named =
        root == null
            ? Collections.max(split.ranks(), Comparator.comparingLong(TimeSplit.Share::busy))
            : Objects.requireNonNull(overloaded.get(root.rank()));
    String what = "The load balance is " + Phrases.percent(split.loadBalance()) + ".";
    return Optional.of(
        new Symptom(
            root,
            what,
            FindingKind.IMBALANCE
                .finding(
                    origin(root, Causes.Cause::caused, "all waiting") + what,
                    "%s %s for %s, and the mean rank for %s."
                        .formatted(
                            names.name(named.rank()),
                            named.io() > COSTLY * named.busy()
                                ? "computes or is in I/O"
                                : "computes",
                            Durations.describe(named.busy()),
                            Durations.describe(Math.round(split.meanBusy()))),
                    nextStep(named.rank(), root, Causes.Cause::caused, ""),
                    excess / split.length())
                .at(names.name(named.rank()), null)));
  }

  private List<Causes.Cause> causes() {
    if (causes == null) {
      causes = range.isWholeRun() ? Causes.current(run) : Causes.of(run, range);
    }
    return causes;
  }

  private Causes.@Nullable Cause root(ToDoubleFunction<Causes.Cause> weight, IntPredicate ranks) {
    return causes().stream()
        .filter(each -> ranks.test(each.rank()) && weight.applyAsDouble(each) > 0)
        .max(Comparator.comparingDouble(weight))
        .orElse(null);
  }

  /** A sentence to lead with, or nothing. */
  private String origin(
      Causes.@Nullable Cause root, ToDoubleFunction<Causes.Cause> weight, String waits) {
    return root == null
        ? ""
        : "%s causes %s of %s%s. "
            .formatted(
                root.words(names),
                Phrases.percent(
                    weight.applyAsDouble(root) / causes().stream().mapToDouble(weight).sum()),
                range.isWholeRun() && Causes.areOnlyRecent(run) ? "the most recent waiting" : waits,
                UnknownWaits.of(run).why(root.rank()) == null
                    ? ""
                    : ", although the trace cannot tell whether it was waiting too");
  }

  /** It follows from the cause, whatever the calls are in which the others wait. */
  private String nextStep(
      int rank,
      Causes.@Nullable Cause root,
      ToDoubleFunction<Causes.Cause> weight,
      String otherwise) {
    String name = names.name(rank);
    if (Starvation.of(run, range).stream().anyMatch(starved -> starved.rank() == rank)) {
      return name
          + " often had no processor, so first give it one, as cpu_starved says, and measure again.";
    }
    if (root == null) {
      return "Give " + name + " less work." + otherwise;
    }
    MpiCall call = MpiCall.ofSimGrid(root.function());
    if (call.isOnFile()) {
      return "Shorten the I/O in %s on %s, or spread it over the ranks."
          .formatted(root.function(), name);
    }
    if (call.kind().blocks()) {
      return "%s is late because its own transfers in %s take long. Send less data there, or spread it over more ranks."
          .formatted(name, root.function());
    }
    List<Integer> alike =
        causes().stream()
            .filter(
                each ->
                    each.function().equals(root.function())
                        && weight.applyAsDouble(each) >= ALIKE * weight.applyAsDouble(root))
            .sorted(Comparator.comparingDouble(each -> -weight.applyAsDouble(each)))
            .map(Causes.Cause::rank)
            .distinct()
            .toList();
    String work = root.function().equals(Callers.COMPUTING) ? "work" : "that function's work";
    if (2 * alike.size() > split.ranks().size()) {
      return "Most ranks are late at some time, so even out %s within each step.".formatted(work);
    }
    return "Move %s from %s to the other ranks, or make it faster.%s"
        .formatted(work, Phrases.names(alike.stream(), names), otherwise);
  }
}
