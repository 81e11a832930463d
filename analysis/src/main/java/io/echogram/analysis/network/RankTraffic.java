package io.echogram.analysis.network;

import static io.echogram.analysis.measure.Cells.Fold.REAL_SUM;
import static io.echogram.schemas.Values.UNKNOWN;

import io.echogram.analysis.measure.Cells;
import io.echogram.analysis.measure.rank.CollectiveCalls;
import io.echogram.analysis.measure.rank.Counters;
import io.echogram.analysis.measure.rank.Gaps;
import io.echogram.analysis.measure.rank.RankSizes;
import io.echogram.analysis.measure.rank.Volume;
import io.echogram.analysis.run.Query;
import io.echogram.analysis.run.RunView;
import io.echogram.analysis.run.Slice;
import io.echogram.schemas.avro.Variable;
import io.echogram.schemas.rows.Rows;
import java.util.List;
import java.util.stream.Stream;

/** What each rank sends and receives, gathered from four measures. */
public final class RankTraffic {
  /**
   * @param given what its collective calls sent
   * @param taken what they received
   * @param gaps the times between its network events, in nanoseconds
   * @param flops NaN if they were not counted
   */
  public record Sums(
      Volume sent, Volume received, Volume given, Volume taken, Volume gaps, double flops) {
    /** NaN if a size or the flops are not known. */
    public double bytesPerFlop() {
      return Stream.of(sent, received, given, taken)
              .mapToDouble(
                  volume -> volume.bytes() == UNKNOWN ? Double.NaN : (double) volume.bytes())
              .sum()
          / flops;
    }
  }

  private static final int SENT = 1;
  private static final int RECEIVED = SENT + Volume.WIDTH;
  private static final int COLLECTIVE_SENT = RECEIVED + Volume.WIDTH;
  private static final int COLLECTIVE_RECEIVED = COLLECTIVE_SENT + Volume.WIDTH;

  /** Gaps fold as a volume does: count, sum, least, most. */
  private static final int GAPS = COLLECTIVE_RECEIVED + Volume.WIDTH;

  private static final int FLOPS = GAPS + Volume.WIDTH;

  private final RunView run;
  private final Cells ranks = newCells();

  /**
   * @param query one without a sender or a receiver
   */
  public RankTraffic(RunView run, Query query) {
    this.run = run;
    run.unmerged(RankSizes.MEASURE, query, this::addMessages);
    run.slices(CollectiveCalls.MEASURE, query, Slice.Filter.ALL, this::addCollectives);
    run.slices(Gaps.MEASURE, query, Slice.Filter.ALL, this::addGaps);
    addFlops(run.cells(Counters.MEASURE, query));
  }

  public Sums of(int rank) {
    return sums(ranks, ranks.at(rank));
  }

  public Sums together(int[] some) {
    Cells all = newCells();
    for (int rank : some) {
      int cell = ranks.at(rank);
      all.merge(ranks.rows(), cell, 0);
    }
    return sums(all, all.at(0));
  }

  private static Sums sums(Cells cells, int cell) {
    double flops = cells.rows().real(cell, FLOPS);
    return new Sums(
        Volume.at(cells, cell, SENT),
        Volume.at(cells, cell, RECEIVED),
        Volume.at(cells, cell, COLLECTIVE_SENT),
        Volume.at(cells, cell, COLLECTIVE_RECEIVED),
        Volume.at(cells, cell, GAPS),
        flops > 0 ? flops : Double.NaN);
  }

  private void addMessages(Rows cells, int cell) {
    int rank = ranks.at(cells.get(cell, RankSizes.RANK));
    long size = cells.get(cell, RankSizes.SIZE);
    if (cells.get(cell, RankSizes.SENT) > 0) {
      Volume.add(ranks, rank, SENT, cells.get(cell, RankSizes.SENT), size);
    }
    if (cells.get(cell, RankSizes.RECEIVED) > 0) {
      Volume.add(ranks, rank, RECEIVED, cells.get(cell, RankSizes.RECEIVED), size);
    }
  }

  private void addCollectives(Cells cells) {
    for (int cell = 0; cell < cells.size(); cell++) {
      int rank = ranks.at(cells.get(cell, CollectiveCalls.RANK));
      long calls = cells.get(cell, CollectiveCalls.CALLS);
      Volume.add(ranks, rank, COLLECTIVE_SENT, calls, cells.get(cell, CollectiveCalls.SENT_SIZE));
      Volume.merge(ranks, rank, COLLECTIVE_RECEIVED, cells, cell, CollectiveCalls.RECEIVED);
    }
  }

  private void addGaps(Cells cells) {
    for (int cell = 0; cell < cells.size(); cell++) {
      Volume.merge(ranks, ranks.at(cells.get(cell, Gaps.RANK)), GAPS, cells, cell, Gaps.COUNT);
    }
  }

  private void addFlops(Cells cells) {
    List<Variable> variables = run.catalog().variables();
    // The later name overrides the earlier, wherever it has counted anything.
    for (String name : List.of("PAPI_FP_INS", "PAPI_FP_OPS")) {
      Cells sums = new Cells(1, List.of(REAL_SUM));
      for (int cell = 0; cell < cells.size(); cell++) {
        if (variables.get(cells.rows().id(cell, Counters.VARIABLE)).getName().equals(name)) {
          sums.addReal(sums.at(cells.get(cell, Counters.RANK)), 1, Counters.total(cells, cell));
        }
      }
      for (int sum = 0; sum < sums.size(); sum++) {
        if (sums.rows().real(sum, 1) > 0) {
          ranks.set(ranks.at(sums.get(sum, 0)), FLOPS, sums.get(sum, 1));
        }
      }
    }
  }

  private static Cells newCells() {
    return new Cells(1, Stream.concat(Volume.folds(5).stream(), Stream.of(REAL_SUM)).toList());
  }
}
