package io.echogram.server.table.rank;

import static io.echogram.analysis.measure.Cells.Fold.REAL_SUM;
import static io.echogram.analysis.measure.Cells.Fold.SUM;
import static io.echogram.schemas.Values.UNKNOWN;
import static io.echogram.server.table.Column.integer;
import static io.echogram.server.table.Column.number;
import static io.echogram.server.table.Parameter.FROM;
import static io.echogram.server.table.Parameter.RECEIVER;
import static io.echogram.server.table.Parameter.SENDER;
import static io.echogram.server.table.Parameter.TO;

import io.echogram.analysis.measure.Buckets;
import io.echogram.analysis.measure.Cells;
import io.echogram.analysis.measure.rank.CollectiveCalls;
import io.echogram.analysis.measure.rank.RankSizes;
import io.echogram.analysis.measure.rank.Sizes;
import io.echogram.analysis.measure.rank.Volume;
import io.echogram.analysis.run.Query;
import io.echogram.analysis.run.RunView;
import io.echogram.schemas.rows.Rows;
import io.echogram.server.table.Parameter;
import io.echogram.server.table.RowWriter;
import io.echogram.server.table.Table;
import java.util.List;
import java.util.stream.Stream;

/** The sizes table: the distribution of sizes, and the ping-pong curve of any trace. */
public final class SizesTable extends Table {
  private static final int MOST_EXACT = 4096;

  public SizesTable() {
    super(
        "sizes",
        "Messages by size, with their time in transfer. Beyond "
            + MOST_EXACT
            + " distinct sizes, a row is a bin at most 1.6% wide.",
        List.of(
            FROM,
            TO,
            SENDER,
            RECEIVER,
            new Parameter("rank", "Only what this rank sends."),
            RankFilter.TRAFFIC),
        List.of(
            integer(
                "bytes", "The size, or the largest in the bin; empty for messages without one."),
            integer("messages", "Messages sent, or collective calls."),
            number("cumulative_share", "The share of the messages with a size that are no larger."),
            number("transfer_s", "The mean time from both sides being ready to the receive."),
            number("bytes_per_s", "Bytes over time in transfer."),
            integer("min_bytes", "The smallest size in the bin; else the same as bytes."),
            integer("total_bytes", "The size of all these messages together.")));
  }

  @Override
  public void write(RunView run, Query query, RowWriter out) {
    Distribution sizes = new Distribution();
    boolean anyLink = query.sender() == Query.ANY && query.receiver() == Query.ANY;
    if (RankFilter.wantsMessages(query) && anyLink) {
      run.unmerged(RankSizes.MEASURE, query, sizes::addRank);
    } else if (RankFilter.wantsMessages(query)) {
      run.unmerged(
          Sizes.MEASURE,
          query,
          (rows, row) -> {
            if ((rows.get(row, Sizes.ENDS) & Sizes.SENT) != 0
                && query.keepsRank(rows.get(row, Sizes.SENDER))) {
              sizes.addLink(rows, row);
            }
          });
    }
    // A collective call has no one receiver.
    if (RankFilter.wantsCollectives(query) && query.receiver() == Query.ANY) {
      run.slices(
          CollectiveCalls.MEASURE,
          RankFilter.byRank(query),
          (rows, row) ->
              query.sender() == Query.ANY || query.sender() == rows.get(row, CollectiveCalls.RANK),
          sizes::addCalls);
    }
    sizes.write(out);
  }

  /** Keeps exact sizes and bins side by side, until there are too many of the former. */
  private static final class Distribution {
    private static final int VOLUME = 1;
    private static final int TIMED = VOLUME + Volume.WIDTH;
    private static final int TIMED_BYTES = TIMED + 1;
    private static final int TRANSFER = TIMED + 2;

    /** Sorts after every size and bin. */
    private static final long UNSIZED = Long.MAX_VALUE;

    private final Cells exact = newCells();
    private final Cells binned = newCells();
    private long sized;

    void addRank(Rows cells, int cell) {
      if (cells.get(cell, RankSizes.SENT) > 0) {
        add(
            cells.get(cell, RankSizes.SIZE),
            cells.get(cell, RankSizes.SENT),
            cells.get(cell, RankSizes.TIMED),
            cells.real(cell, RankSizes.TRANSFER));
      }
    }

    void addLink(Rows cells, int cell) {
      add(
          cells.get(cell, Sizes.SIZE),
          cells.get(cell, Sizes.MESSAGES),
          cells.get(cell, Sizes.TIMED),
          cells.real(cell, Sizes.TRANSFER));
    }

    void addCalls(Cells cells) {
      for (int cell = 0; cell < cells.size(); cell++) {
        add(
            cells.get(cell, CollectiveCalls.SENT_SIZE),
            cells.get(cell, CollectiveCalls.CALLS),
            0,
            0);
      }
    }

    void write(RowWriter out) {
      Cells cells = isExact() ? exact : binned;
      long soFar = 0;
      for (int cell : cells.rows().order(0)) {
        Volume volume = Volume.at(cells, cell, VOLUME);
        boolean known = volume.largest() != UNKNOWN;
        long timed = cells.get(cell, TIMED);
        double nanos = cells.rows().real(cell, TRANSFER);
        soFar += volume.count();
        out.integer(volume.largest()).integer(volume.count());
        out.real(known ? (double) soFar / sized : Double.NaN);
        out.seconds(timed == 0 ? UNKNOWN : Math.round(nanos / timed));
        out.real(known ? cells.get(cell, TIMED_BYTES) / (nanos / 1e9) : Double.NaN);
        out.integer(volume.smallest()).integer(volume.bytes());
      }
    }

    private boolean isExact() {
      return exact.size() - (exact.find(UNSIZED, 0, 0, 0) < 0 ? 0 : 1) <= MOST_EXACT;
    }

    private void add(long size, long messages, long timed, double nanos) {
      boolean known = size != UNKNOWN;
      sized += known ? messages : 0;
      if (isExact()) {
        add(exact, known ? size : UNSIZED, size, messages, timed, nanos);
      }
      add(binned, known ? Buckets.of(size) : UNSIZED, size, messages, timed, nanos);
    }

    private static void add(
        Cells cells, long key, long size, long messages, long timed, double nanos) {
      int cell = cells.at(key);
      Volume.add(cells, cell, VOLUME, messages, size);
      cells.add(cell, TIMED, timed);
      cells.add(cell, TIMED_BYTES, timed * Math.max(0, size));
      cells.addReal(cell, TRANSFER, nanos);
    }

    private static Cells newCells() {
      return new Cells(
          1, Stream.concat(Volume.folds(1).stream(), Stream.of(SUM, SUM, REAL_SUM)).toList());
    }
  }
}
