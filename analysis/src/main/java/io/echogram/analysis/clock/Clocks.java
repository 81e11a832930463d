package io.echogram.analysis.clock;

import static io.echogram.schemas.Values.UNKNOWN;

import io.echogram.analysis.fact.CollectiveMatch;
import io.echogram.analysis.measure.Cells;
import io.echogram.analysis.measure.message.Latencies;
import io.echogram.analysis.measure.message.Totals;
import io.echogram.analysis.measure.message.Traffic;
import io.echogram.analysis.measure.time.CollectiveMatches;
import io.echogram.analysis.run.Query;
import io.echogram.analysis.run.RunView;
import io.echogram.schemas.rows.Rows;
import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * How far each rank's clock is ahead of the first rank's. Unless something in the trace happens
 * before its cause, the ranks are taken to share one clock.
 */
public final class Clocks {

  private final RunView run;
  private final long earlyReceives;
  private final Rows met = new Rows(CollectiveMatches.MEASURE.newCells().rows().width());
  private final boolean corrected;
  private boolean earlyExits;
  private @Nullable OffsetSolver solver;
  private int reference;

  private Clocks(RunView run) {
    this.run = run;
    corrected = IntStream.of(run.catalog().ranks()).anyMatch(rank -> applied(rank) != 0);
    Cells totals = run.cells(Totals.MEASURE, Query.ALL);
    earlyReceives = totals.get(totals.at(Totals.RECEIVED_BEFORE_SENT), Totals.MESSAGES);
    run.slices(
        CollectiveMatches.MEASURE,
        Query.ALL,
        (rows, row) -> rows.get(row, CollectiveMatches.KIND) == CollectiveMatch.MET,
        cells -> {
          for (int cell : cells.rows().order(CollectiveMatches.RANK, CollectiveMatches.OTHER)) {
            met.add(cells.rows(), cell);
            earlyExits |=
                cells.get(cell, CollectiveMatches.INWARD) < 0
                    || cells.get(cell, CollectiveMatches.OUTWARD) < 0;
          }
        });
    if (disagree() || corrected) {
      solver = solve();
      reference = run.catalog().ranks()[0];
    }
  }

  public static Clocks of(RunView run) {
    return run.once(Clocks.class, Clocks::new);
  }

  /** Nanoseconds to add to each rank's stamps, by its name; empty if the clocks agree. */
  public Map<String, Long> corrections() {
    Map<String, Long> corrections = new HashMap<>();
    for (int rank : run.catalog().ranks()) {
      corrections.put(run.catalog().containers().get(rank).getName(), -offset(rank));
    }
    return corrections.values().stream().allMatch(nanos -> nanos == 0) ? Map.of() : corrections;
  }

  /** In the trace as it was recorded, whether or not this run has been corrected. */
  public long offset(int rank) {
    return solver == null || corrected
        ? -applied(rank)
        : solver.offset(rank) - solver.offset(reference);
  }

  /** UNKNOWN where nothing was estimated, or the rank's traffic goes one way only. */
  public long uncertainty(int rank) {
    return solver == null ? UNKNOWN : solver.uncertainty(rank);
  }

  /** Whether the run's stamps were moved when it was read. */
  public boolean areCorrected() {
    return corrected;
  }

  /** Whether a receive precedes its send, or an exit from a collective the last entry. */
  public boolean disagree() {
    return earlyReceives > 0 || earlyExits;
  }

  /** Whether they disagree, and no correction has been tried. */
  public boolean needCorrecting() {
    return disagree() && !corrected;
  }

  public long earlyReceives() {
    return earlyReceives;
  }

  private long applied(int rank) {
    return run.catalog().containers().get(rank).getClockOffsetNs();
  }

  private OffsetSolver solve() {
    Rows bounds = new Rows(OffsetSolver.WIDTH);
    BitSet sends = new BitSet();
    BitSet sendsAndReceives = new BitSet();
    run.slices(
        Latencies.BY_LINK,
        Query.ALL,
        (rows, row) -> rows.get(row, 0) != rows.get(row, 1),
        cells -> {
          for (Traffic link = new Traffic(Latencies.BY_LINK, cells); link.next(); ) {
            bounds.add(link.key(0), link.key(1), link.least());
            sends.set((int) link.key(0));
            sendsAndReceives.set((int) link.key(1));
          }
        });
    sendsAndReceives.and(sends);
    Rows guesses = new Rows(OffsetSolver.WIDTH);
    for (int row = 0; row < met.size(); row++) {
      int rank = met.id(row, CollectiveMatches.RANK);
      int other = met.id(row, CollectiveMatches.OTHER);
      bounds.add(other, rank, met.get(row, CollectiveMatches.INWARD));
      bounds.add(rank, other, met.get(row, CollectiveMatches.OUTWARD));
      if (!sendsAndReceives.get(rank) || !sendsAndReceives.get(other)) {
        guesses.add(rank, other, met.get(row, CollectiveMatches.OUTWARD_UNWAITED));
      }
    }
    // A rank that always waits in collectives is only loosely bound by them. Where messages do not
    // help, it is taken to leave them when the others do, unless that contradicts what is certain.
    int ranks = run.catalog().containers().size();
    if (!guesses.isEmpty()) {
      guesses.addAll(bounds);
      OffsetSolver guessed = new OffsetSolver(ranks, guesses);
      if (guessed.keepsEveryBound()) {
        return guessed;
      }
    }
    return new OffsetSolver(ranks, bounds);
  }
}
