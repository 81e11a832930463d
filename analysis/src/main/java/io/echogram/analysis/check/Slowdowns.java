package io.echogram.analysis.check;

import static io.echogram.schemas.Durations.describe;

import io.echogram.analysis.fact.Fact;
import io.echogram.analysis.progress.MainLoop;
import io.echogram.analysis.run.Catalog;
import io.echogram.analysis.run.Feed;
import io.echogram.analysis.run.Query;
import io.echogram.analysis.run.RunView;
import io.echogram.schemas.Callers;
import io.echogram.schemas.rows.Rows;
import io.echogram.schemas.rows.SlowdownRow;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.BinaryOperator;
import java.util.function.ToLongFunction;

/**
 * Joins the slowdowns that the ranks have each seen in their own steps. The culprit is the rank
 * whose own work has grown; the others only wait longer.
 */
final class Slowdowns {
  /** The ranks notice one slowdown within about so many steps or seconds of each other. */
  private static final int SPREAD_STEPS = 4;

  private static final long SPREAD_NS = 2_000_000_000;

  /** The least part of a step's growth that a cause must explain. */
  private static final double EXPLAINS = 0.4;

  private record Cause(SlowdownRow row, int site, String words, String evidence, String nextStep) {}

  private final RunView run;
  private final Catalog names;

  Slowdowns(RunView run) {
    this.run = run;
    names = run.catalog();
  }

  List<Incident> find() {
    List<Incident> found = new ArrayList<>();
    // A slowdown that worsens is a new one, which begins where the one before ends.
    for (List<SlowdownRow> ranks :
        Incidents.overlapping(
            latestRows().stream(), SlowdownRow::start, row -> row.start() + spread(row))) {
      ranks.sort(Comparator.comparing(SlowdownRow::rank, names::compare));
      ownCause(ranks)
          .or(() -> mayLackCulprit(ranks) ? Optional.empty() : Optional.of(causeInMpi(ranks)))
          .ifPresent(cause -> found.add(incident(ranks, cause)));
    }
    return found;
  }

  private static long spread(SlowdownRow row) {
    return Math.max(SPREAD_NS, SPREAD_STEPS * row.step());
  }

  private List<SlowdownRow> latestRows() {
    Rows all = new Rows(SlowdownRow.WIDTH);
    run.scan(Fact.SLOWDOWNS, Query.ALL, all::addAll);
    Map<List<Long>, SlowdownRow> latest = new HashMap<>();
    Comparator<SlowdownRow> later =
        Comparator.comparingLong(SlowdownRow::end).thenComparing(SlowdownRow::over);
    for (int at = 0; at < all.size(); at++) {
      SlowdownRow row = new SlowdownRow(all).at(at);
      MainLoop.OfRank loop = MainLoop.of(run).ofRank(row.rank());
      if (loop != null && loop.has(row.lane(), row.marker())) {
        latest.merge(List.of((long) row.lane(), row.start()), row, BinaryOperator.maxBy(later));
      }
    }
    return List.copyOf(latest.values());
  }

  private Optional<Cause> ownCause(List<SlowdownRow> ranks) {
    // Collective I/O holds those that wait for a rank that computes, so computing goes first.
    return explaining(ranks, SlowdownRow::moreComputing)
        .map(row -> isStarved(row) ? starved(row) : work(row))
        .or(() -> explaining(ranks, SlowdownRow::moreIo).map(this::io));
  }

  /** Whether a rank with more work may be about to tell of it. */
  private boolean mayLackCulprit(List<SlowdownRow> ranks) {
    SlowdownRow first =
        ranks.stream().min(Comparator.comparingLong(SlowdownRow::end)).orElseThrow();
    return run.isRunning()
        && ranks.size() < names.ranks().length
        && first.end() - first.start() < 5 * spread(first)
        && Feed.now(run) - first.end() < 2 * spread(first);
  }

  private Cause causeInMpi(List<SlowdownRow> ranks) {
    return ranks.stream()
        .filter(Slowdowns::isStarved)
        .max(Comparator.comparingLong(row -> row.starved() - row.usualStarved()))
        .map(this::starved)
        .orElseGet(
            () ->
                network(
                    Collections.max(
                        ranks, Comparator.comparingLong(row -> row.step() - row.usual()))));
  }

  private static Optional<SlowdownRow> explaining(
      List<SlowdownRow> ranks, ToLongFunction<SlowdownRow> rise) {
    return ranks.stream().filter(row -> explains(row, rise)).max(Comparator.comparingLong(rise));
  }

  private static boolean explains(SlowdownRow row, ToLongFunction<SlowdownRow> rise) {
    return (double) rise.applyAsLong(row) >= EXPLAINS * (double) (row.step() - row.usual());
  }

  /** On a machine that is always busy, more work is starved for longer too, but in equal shares. */
  private static boolean isStarved(SlowdownRow row) {
    double lost =
        (1 - share(row.usualStarved(), row.usual())) / (1 - share(row.starved(), row.step()));
    return lost >= Math.sqrt(times(row));
  }

  private static double share(long part, long whole) {
    return Math.min(0.999, (double) part / whole);
  }

  private static double times(SlowdownRow row) {
    return (double) row.step() / row.usual();
  }

  private Cause work(SlowdownRow row) {
    return new Cause(
        row,
        row.site(),
        Incidents.rankOnNode(row.rank(), names) + " has more work" + in(row.site()),
        "spends " + describe(row.moreComputing()) + " more outside MPI in each step",
        "Compare that rank's functions before and after, with 'from' and 'to'. Its share of the work may have grown, or its node may run slower.");
  }

  private Cause starved(SlowdownRow row) {
    return new Cause(
        row,
        row.site(),
        Incidents.rankOnNode(row.rank(), names) + " is starved of its processor" + in(row.site()),
        "is ready but not running for "
            + Phrases.percent(share(row.starved(), row.step()))
            + " of its time, against "
            + Phrases.percent(share(row.usualStarved(), row.usual()))
            + " before",
        "Look for other processes on that node, and check the binding of ranks and threads.");
  }

  private Cause io(SlowdownRow row) {
    return new Cause(
        row,
        row.ioSite(),
        Incidents.rankOnNode(row.rank(), names) + " spends longer on I/O" + in(row.ioSite()),
        "spends " + describe(row.moreIo()) + " more on I/O in each step",
        "See in the files table whether it moves more data. If it does not, the file system has slowed.");
  }

  private Cause network(SlowdownRow row) {
    return new Cause(
        row,
        row.mpiSite(),
        "communication takes longer" + in(row.mpiSite()) + ", which points to the network",
        "spends the added time in MPI, and no rank has more work, I/O or time without a processor",
        "See in the throughput table whether messages have grown. If they have not, look for congestion or a bad link.");
  }

  private String in(int site) {
    return names.charged(site).equals(Callers.COMPUTING) ? "" : ", in " + names.charged(site);
  }

  private Incident incident(List<SlowdownRow> ranks, Cause cause) {
    SlowdownRow row = cause.row;
    MainLoop.OfRank loop = MainLoop.of(run).ofRank(row.rank());
    boolean ongoing = !row.over() && run.isRunning();
    long end = row.over() || loop == null ? row.end() : Math.max(row.end(), loop.last());
    List<Integer> alike =
        ranks.stream()
            .filter(each -> explains(each, both -> both.moreComputing() + both.moreIo()))
            .map(SlowdownRow::rank)
            .filter(rank -> rank != row.rank())
            .toList();
    List<Integer> all = new ArrayList<>(List.of(row.rank()));
    all.addAll(alike);
    Finding finding =
        FindingKind.SLOWDOWN
            .finding(
                (row.over()
                        ? "From " + describe(row.start()) + " to " + describe(end) + " a step took "
                        : "Since " + describe(row.start()) + " a step takes ")
                    + String.format(Locale.ROOT, "%.1f times as long: ", times(row))
                    + cause.words
                    + ".",
                "Steps of "
                    + describe(row.step())
                    + " followed steps of "
                    + describe(row.usual())
                    + ". "
                    + names.name(row.rank())
                    + " "
                    + cause.evidence
                    + "."
                    + (alike.isEmpty()
                        ? ""
                        : " The same holds for " + Phrases.names(alike.stream(), names) + "."),
                cause.nextStep,
                (ongoing ? 1.5 : 1)
                    + (1 - 1 / times(row))
                        * (double) (end - row.start())
                        / (double) (Feed.now(run) - run.start())
                        / 2)
            .at(names.name(row.rank()), names.source(cause.site))
            .among(Incidents.named(all.stream(), names));
    return new Incident(finding, row.start(), end, ongoing);
  }
}
