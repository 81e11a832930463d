package io.echogram.analysis.check;

import static io.echogram.schemas.Durations.describe;
import static io.echogram.schemas.Values.UNKNOWN;

import io.echogram.analysis.fact.Fact;
import io.echogram.analysis.progress.MainLoop;
import io.echogram.analysis.run.Catalog;
import io.echogram.analysis.run.Feed;
import io.echogram.analysis.run.Query;
import io.echogram.analysis.run.RunView;
import io.echogram.schemas.ByteCounts;
import io.echogram.schemas.Limits;
import io.echogram.schemas.avro.TraitKind;
import io.echogram.schemas.rows.GrowthRow;
import io.echogram.schemas.rows.Rows;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BinaryOperator;
import java.util.stream.Stream;

/** Joins the spans in which ranks' memory grew, and works out when it would run out. */
final class MemoryGrowth {
  /** Memory grows while a program starts. It must go on for so long after the first step. */
  private static final long IN_LOOP_NS = 4_000_000_000L;

  private static final long WITHOUT_LOOP_NS = 60_000_000_000L;

  private final RunView run;
  private final Catalog names;

  MemoryGrowth(RunView run) {
    this.run = run;
    names = run.catalog();
  }

  List<Incident> find() {
    Rows all = new Rows(GrowthRow.WIDTH);
    run.scan(Fact.GROWTHS, Query.ALL, all::addAll);
    Map<List<Long>, GrowthRow> latest = new HashMap<>();
    for (int at = 0; at < all.size(); at++) {
      GrowthRow row = new GrowthRow(all).at(at);
      latest.merge(
          List.of((long) row.rank(), row.start()),
          row,
          BinaryOperator.maxBy(
              Comparator.comparingLong(GrowthRow::end).thenComparing(GrowthRow::over)));
    }
    Stream<GrowthRow> lasting = latest.values().stream().filter(this::outlastsStartUp);
    return Incidents.overlapping(lasting, GrowthRow::start, GrowthRow::end).stream()
        .map(this::incident)
        .toList();
  }

  private boolean outlastsStartUp(GrowthRow row) {
    MainLoop.OfRank loop = MainLoop.of(run).ofRank(row.rank());
    return loop == null
        ? row.end() - row.start() >= WITHOUT_LOOP_NS
        : row.end() - Math.max(row.start(), loop.first()) >= IN_LOOP_NS;
  }

  private static double bytesPerSecond(GrowthRow row) {
    return (row.endBytes() - row.startBytes()) * 1e9 / (row.end() - row.start());
  }

  private Incident incident(List<GrowthRow> ranks) {
    ranks.sort(
        Comparator.comparing(GrowthRow::over)
            .thenComparingDouble(row -> -bytesPerSecond(row))
            .thenComparing(GrowthRow::rank, names::compare));
    GrowthRow row = ranks.get(0);
    boolean ongoing = !row.over() && run.isRunning();
    List<Integer> all = ranks.stream().map(GrowthRow::rank).distinct().toList();
    Finding finding =
        FindingKind.MEMORY_GROWTH
            .finding(
                (ongoing
                        ? "Since " + describe(row.start())
                        : "From " + describe(row.start()) + " to " + describe(row.end()))
                    + " the memory of "
                    + Incidents.rankOnNode(row.rank(), names)
                    + (ongoing ? " grows by " : " grew by ")
                    + rate(bytesPerSecond(row))
                    + "."
                    + runningOut(row, ranks, ongoing),
                "Its resident memory went from "
                    + ByteCounts.describe(row.startBytes())
                    + " to "
                    + ByteCounts.describe(row.endBytes())
                    + (row.bytesLeft() == UNKNOWN
                        ? ". The trace does not tell how much is left."
                        : ", and its node or job had "
                            + ByteCounts.describe(row.bytesLeft())
                            + " left.")
                    + (all.size() == 1
                        ? ""
                        : " That of " + Phrases.names(all.stream().skip(1), names) + " grew too."),
                "Look for a leak in what each step allocates, such as buffers, requests or datatypes. Write a checkpoint before memory runs out.",
                ongoing ? 1.2 : 0.5)
            .at(names.name(row.rank()), null)
            .among(Incidents.named(all.stream(), names));
    return new Incident(finding, row.start(), row.end(), ongoing);
  }

  /** All the growing ranks of a node use up what it has left. */
  private String runningOut(GrowthRow row, List<GrowthRow> ranks, boolean ongoing) {
    if (row.bytesLeft() == UNKNOWN) {
      return "";
    }
    double together =
        ranks.stream()
            .filter(each -> each.start() < row.end() && each.end() > row.start())
            .filter(
                each ->
                    names
                        .trait(each.rank(), TraitKind.NODE)
                        .equals(names.trait(row.rank(), TraitKind.NODE)))
            .mapToDouble(MemoryGrowth::bytesPerSecond)
            .sum();
    long left = (long) Math.min(row.bytesLeft() * 1e9 / together, (double) Limits.TIME_NS);
    return ongoing
        ? " Its node or job will run out in about "
            + describe(Math.max(0, row.end() + left - Feed.now(run)))
            + "."
        : " At that rate its node or job would have run out " + describe(left) + " later.";
  }

  private static String rate(double bytesPerSecond) {
    return bytesPerSecond >= 1e5
        ? ByteCounts.describe((long) bytesPerSecond) + "/s"
        : ByteCounts.describe((long) (bytesPerSecond * 3600)) + " an hour";
  }
}
