package io.echogram.analysis.check;

import static io.echogram.schemas.Values.NONE;

import io.echogram.analysis.fact.Fact;
import io.echogram.analysis.run.Catalog;
import io.echogram.analysis.run.Query;
import io.echogram.analysis.run.RunView;
import io.echogram.analysis.time.Activity;
import io.echogram.analysis.time.CallPaths;
import io.echogram.analysis.time.OpenCall;
import io.echogram.schemas.Values;
import io.echogram.schemas.rows.CallRow;
import io.echogram.schemas.rows.SampleRow;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Where each rank is at the end of a run so far, with its whole call stack. */
final class RankStacks {
  /** A rank is polling if it has polled within so long. */
  static final long RECENT_NS = 2_000_000_000L;

  /**
   * @param line where the innermost function is
   */
  private record Position(int site, long callers, @Nullable String line, long time) {}

  private final RunView run;
  private final Catalog names;
  private final Map<Integer, Position> positions = new LinkedHashMap<>();

  RankStacks(RunView run) {
    this.run = run;
    names = run.catalog();
    Map<Integer, Map<Integer, OpenCall>> open = OpenCall.byRankAndLane(run);
    Map<Integer, Position> polls = new HashMap<>();
    Map<Integer, Position> samples = new HashMap<>();
    Query recent = run.kept(Query.between(run.end() - RECENT_NS, run.end() + 1));
    run.forEach(
        Fact.CALLS,
        recent,
        CallRow::new,
        call -> {
          if (names.call(call.site()).kind().isPoll()
              && !names.isBetweenPolls(call.site())
              && call.end() >= recent.from()) {
            keepLatest(polls, call.rank(), at(call.site(), call.callers(), call.end()));
          }
        });
    run.forEach(
        Fact.SAMPLES,
        recent,
        SampleRow::new,
        row ->
            keepLatest(
                samples,
                row.rank(),
                new Position(row.site(), row.callers(), names.text(row.line()), row.time())));
    for (Activity.Rank rank : Activity.of(run).mpiRanks()) {
      OpenCall call = OpenCall.of(rank, open);
      Position position =
          call == null
              ? at(rank.openSite, Values.UNKNOWN, 0)
              : at(call.site(), call.callers(), call.end());
      if (rank.openSite == NONE) {
        position = polls.getOrDefault(rank.id, samples.getOrDefault(rank.id, position));
      }
      if (!rank.finalized) {
        positions.put(rank.id, position);
      }
    }
  }

  /** As in "rank-0, rank-2 in main/halo/MPI_Recv, at a.c:20; rank-1 outside MPI, in main/solve". */
  String words() {
    return Phrases.byPlace(
        positions.entrySet().stream(), Map.Entry::getKey, each -> words(each.getValue()), names);
  }

  /** Places a finding at one rank, and involves the lines of all. */
  Finding place(Finding finding, int rank) {
    Position own = positions.get(rank);
    return finding
        .at(names.name(rank), own == null ? null : own.line)
        .involving(positions.values().stream().map(Position::line))
        .among(Incidents.named(positions.keySet().stream(), names));
  }

  private String words(Position position) {
    if (position.site == NONE) {
      return "outside MPI";
    }
    String line = CallPaths.line(position.line, names.library(position.site));
    return (!names.call(position.site).isMpi()
            ? "outside MPI, in "
            : names.call(position.site).kind().isPoll() ? "polling in " : "in ")
        + (position.callers == Values.UNKNOWN
            ? names.function(position.site)
            : CallPaths.of(run).path(position.site, position.callers))
        + (line == null ? "" : ", " + line);
  }

  private Position at(int site, long callers, long time) {
    return new Position(site, callers, names.source(site), time);
  }

  private static void keepLatest(Map<Integer, Position> all, int rank, Position position) {
    all.merge(rank, position, (one, other) -> one.time > other.time ? one : other);
  }
}
