package io.echogram.server.table.rank;

import static io.echogram.schemas.Values.UNKNOWN;
import static io.echogram.server.table.Column.integer;
import static io.echogram.server.table.Column.number;
import static io.echogram.server.table.Column.text;
import static io.echogram.server.table.Parameter.FROM;
import static io.echogram.server.table.Parameter.RANK;
import static io.echogram.server.table.Parameter.RECEIVER;
import static io.echogram.server.table.Parameter.SENDER;
import static io.echogram.server.table.Parameter.TO;

import io.echogram.analysis.measure.rank.Sizes;
import io.echogram.analysis.run.Catalog;
import io.echogram.analysis.run.Query;
import io.echogram.analysis.run.RunView;
import io.echogram.schemas.rows.Rows;
import io.echogram.server.table.RowWriter;
import io.echogram.server.table.Table;
import java.util.Arrays;
import java.util.List;

/** The fits table: transfer time = latency + size / bandwidth, by least squares on each link. */
public final class FitsTable extends Table {
  /** A line goes through any two points. */
  private static final int LEAST_MESSAGES = 3;

  /** The largest size must be this many times the smallest, or noise decides the slope. */
  private static final int LEAST_SPREAD = 2;

  public FitsTable() {
    super(
        "fits",
        "A latency and a bandwidth fitted to the transfer times of each link whose sizes vary enough.",
        List.of(FROM, TO, SENDER, RECEIVER, RANK),
        List.of(
            text("sender", "The sending rank."),
            text("receiver", "The receiving rank."),
            number("latency_s", "The fitted transfer time of an empty message."),
            number("bytes_per_s", "The fitted bandwidth; empty if larger messages took no longer."),
            number(
                "r_squared", "The share of the variance in transfer time that the fit explains."),
            integer("messages", "The messages that it rests on."),
            integer("min_bytes", "The smallest of them."),
            integer("max_bytes", "The largest.")));
  }

  @Override
  public void write(RunView run, Query query, RowWriter out) {
    run.slices(
        Sizes.MEASURE,
        query,
        (rows, row) -> rows.get(row, Sizes.TIMED) > 0 && rows.get(row, Sizes.SIZE) != UNKNOWN,
        cells -> {
          Rows rows = cells.rows();
          int[] order = rows.order(Sizes.SENDER, Sizes.RECEIVER, Sizes.SIZE);
          int first = 0;
          for (int next = 1; next <= order.length; next++) {
            if (next == order.length
                || rows.compare(order[first], order[next], Sizes.SENDER, Sizes.RECEIVER) != 0) {
              fit(rows, Arrays.copyOfRange(order, first, next), run.catalog(), out);
              first = next;
            }
          }
        });
  }

  /**
   * @param link one link's cells, by rising size
   */
  private static void fit(Rows cells, int[] link, Catalog names, RowWriter out) {
    long smallest = cells.get(link[0], Sizes.SIZE);
    long largest = cells.get(link[link.length - 1], Sizes.SIZE);
    long messages = 0;
    double bytes = 0;
    double nanos = 0;
    double squares = 0;
    for (int cell : link) {
      messages += cells.get(cell, Sizes.TIMED);
      bytes += (double) cells.get(cell, Sizes.TIMED) * (double) cells.get(cell, Sizes.SIZE);
      nanos += cells.real(cell, Sizes.TRANSFER);
      squares += Sizes.squares(cells, cell);
    }
    if (messages < LEAST_MESSAGES || smallest == largest || largest / LEAST_SPREAD < smallest) {
      return;
    }
    double meanSize = bytes / messages;
    double meanTime = nanos / messages;
    double sizeSpread = 0;
    double together = 0;
    for (int cell : link) {
      double count = (double) cells.get(cell, Sizes.TIMED);
      double offset = (double) cells.get(cell, Sizes.SIZE) - meanSize;
      sizeSpread += count * offset * offset;
      together += offset * (cells.real(cell, Sizes.TRANSFER) - count * meanTime);
    }
    double slope = together / sizeSpread;
    double timeSpread = squares - nanos * meanTime;
    out.text(names.name(cells.get(link[0], Sizes.SENDER)));
    out.text(names.name(cells.get(link[0], Sizes.RECEIVER)));
    out.seconds(Math.round(meanTime - slope * meanSize));
    out.real(slope > 0 ? 1e9 / slope : Double.NaN);
    out.real(timeSpread > 0 ? Math.min(1, slope * together / timeSpread) : Double.NaN);
    out.integer(messages).integer(smallest).integer(largest);
  }
}
