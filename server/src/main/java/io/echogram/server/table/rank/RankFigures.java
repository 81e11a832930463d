package io.echogram.server.table.rank;

import static io.echogram.analysis.measure.Cells.Fold.REAL_SUM;
import static io.echogram.schemas.Values.UNKNOWN;
import static io.echogram.server.table.Column.integer;
import static io.echogram.server.table.Column.number;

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
import io.echogram.server.table.Column;
import io.echogram.server.table.RowWriter;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The figures of every rank, gathered from four measures, and those of all ranks together. */
final class RankFigures {
  private static final List<Column> COLUMNS =
      List.of(
          integer("sent_messages", "Point-to-point sends, matched or not."),
          integer("sent_bytes", "Their size, where the trace tells."),
          integer("received_messages", "Point-to-point receives, matched or not."),
          integer("received_bytes", "Their size."),
          integer("sent_min_bytes", "The smallest message sent."),
          integer("sent_max_bytes", "The largest message sent."),
          integer("received_min_bytes", "The smallest message received."),
          integer("received_max_bytes", "The largest message received."),
          number("messages_per_s", "Messages sent per second of the run."),
          integer("collective_calls", "Calls of collective operations."),
          integer("collective_sent_bytes", "What they sent, as the recorder counts it."),
          integer("collective_received_bytes", "What they received."),
          number(
              "gap_min_s",
              "The shortest time between two sends, receives or collectives of a rank."),
          number("gap_mean_s", "The mean of those times."),
          number("gap_max_s", "The longest."),
          integer("flops", "The rise of PAPI_FP_OPS, or else of PAPI_FP_INS."),
          number("flops_per_s", "Flops per second of the run."),
          number(
              "bytes_per_flop",
              "Verbosity: bytes sent and received, collectives included, per flop."));

  private static final int SENT = 1;
  private static final int RECEIVED = SENT + Volume.WIDTH;
  private static final int COLLECTIVE_SENT = RECEIVED + Volume.WIDTH;
  private static final int COLLECTIVE_RECEIVED = COLLECTIVE_SENT + Volume.WIDTH;

  /** Gaps fold as a volume does: count, sum, least, most. */
  private static final int GAPS = COLLECTIVE_RECEIVED + Volume.WIDTH;

  private static final int FLOPS = GAPS + Volume.WIDTH;

  private final RunView run;
  private final Query query;
  private final Cells ranks = newCells();

  RankFigures(RunView run, Query query) {
    this.run = run;
    this.query = RankFilter.byRank(query);
    run.unmerged(RankSizes.MEASURE, this.query, this::addMessages);
    run.slices(CollectiveCalls.MEASURE, this.query, Slice.Filter.ALL, this::addCollectives);
    run.slices(Gaps.MEASURE, this.query, Slice.Filter.ALL, this::addGaps);
    addFlops(run.cells(Counters.MEASURE, this.query));
  }

  static List<Column> columnsAfter(Column first) {
    return Stream.concat(Stream.of(first), COLUMNS.stream()).toList();
  }

  int[] ranks() {
    return IntStream.of(run.catalog().ranks()).filter(query::keepsRank).toArray();
  }

  void writeRank(int rank, RowWriter out) {
    write(ranks, ranks.at(rank), out);
  }

  void writeAll(RowWriter out) {
    Cells all = newCells();
    for (int rank : ranks()) {
      int cell = ranks.at(rank);
      all.merge(ranks.rows(), cell, 0);
    }
    write(all, all.at(0), out);
  }

  private void write(Cells cells, int cell, RowWriter out) {
    Volume sent = Volume.at(cells, cell, SENT);
    Volume received = Volume.at(cells, cell, RECEIVED);
    Volume given = Volume.at(cells, cell, COLLECTIVE_SENT);
    Volume taken = Volume.at(cells, cell, COLLECTIVE_RECEIVED);
    Volume gaps = Volume.at(cells, cell, GAPS);
    out.integer(sent.count()).integer(sent.bytes());
    out.integer(received.count()).integer(received.bytes());
    out.integer(sent.smallest()).integer(sent.largest());
    out.integer(received.smallest()).integer(received.largest());
    out.real(RankFilter.perSecond((double) sent.count(), run, query));
    out.integer(given.count()).integer(given.bytes()).integer(taken.bytes());
    out.seconds(gaps.smallest());
    out.seconds(gaps.count() == 0 ? UNKNOWN : Math.round((double) gaps.bytes() / gaps.count()));
    out.seconds(gaps.largest());
    double counted = cells.rows().real(cell, FLOPS);
    double flops = counted > 0 ? counted : Double.NaN;
    double bytes =
        flops > 0
            ? Stream.of(sent, received, given, taken)
                .mapToDouble(
                    volume -> volume.bytes() == UNKNOWN ? Double.NaN : (double) volume.bytes())
                .sum()
            : Double.NaN;
    out.integer(counted > 0 ? Math.round(counted) : UNKNOWN);
    out.real(RankFilter.perSecond(flops, run, query)).real(bytes / flops);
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
