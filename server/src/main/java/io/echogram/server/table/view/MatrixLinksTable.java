package io.echogram.server.table.view;

import io.echogram.analysis.fact.Wait;
import io.echogram.analysis.measure.Cells;
import io.echogram.analysis.measure.message.Latencies;
import io.echogram.analysis.measure.message.UnmatchedTotals;
import io.echogram.analysis.run.Query;
import io.echogram.analysis.run.RunView;
import io.echogram.analysis.time.LinkWaits;
import io.echogram.analysis.view.Axis;
import io.echogram.schemas.Values;
import io.echogram.server.table.Column;
import io.echogram.server.table.Parameter;
import io.echogram.server.table.Ranking;
import io.echogram.server.table.RowWriter;
import java.util.Arrays;
import java.util.List;
import java.util.function.ToLongFunction;

/** The matrix_links table. */
public final class MatrixLinksTable extends ViewTable {
  private static final int FIGURE = 1;
  private static final int MESSAGES = 2;

  public MatrixLinksTable() {
    super(
        "matrix_links",
        "The single pairs of ranks in a part of the matrix, by one figure, the greatest first.",
        List.of(
            Parameter.FROM,
            Parameter.TO,
            Parameter.SENDER,
            Parameter.RECEIVER,
            new Parameter("senders", "As for the matrix."),
            new Parameter("receivers", "Likewise."),
            new Parameter("by", "bytes (the default), messages, latency, wait or unmatched."),
            new Parameter("top", "Only so many.")),
        List.of(
            Column.text("sender", "The sending rank."),
            Column.text("receiver", "The receiving rank."),
            Column.integer("bytes", "With by=bytes, as in the matrix."),
            Column.integer("messages", "With by=messages."),
            Column.number("latency_mean_s", "With by=latency."),
            Column.number("wait_s", "With by=wait."),
            Column.integer("unmatched_sends", "With by=unmatched.")));
  }

  @Override
  public void write(RunView run, Query query, RowWriter out) {
    String by = query.choice("by", "bytes", "messages", "latency", "wait", "unmatched");
    Axis senders = Axis.ofRanks(run.catalog(), query, "senders");
    Axis receivers = Axis.ofRanks(run.catalog(), query, "receivers");
    Cells pairs = new Cells(1, List.of(Cells.Fold.REAL_SUM, Cells.Fold.SUM));
    read(
        run,
        query.rangeOnly(),
        by,
        (sender, receiver, figure, messages) -> {
          if (query.keepsLink(sender, receiver)
              && senders.ofRank(sender) != Axis.OUTSIDE
              && receivers.ofRank(receiver) != Axis.OUTSIDE) {
            int cell = pairs.at(sender << Integer.SIZE | receiver);
            pairs.addReal(cell, FIGURE, figure);
            pairs.add(cell, MESSAGES, messages);
          }
        });
    long[] figures = new long[pairs.size()];
    Arrays.setAll(
        figures,
        cell ->
            Math.round(
                pairs.rows().real(cell, FIGURE)
                    / (double) (by.equals("latency") ? pairs.get(cell, MESSAGES) : 1)));
    int top = (int) query.number("top", Integer.MAX_VALUE, 1, Integer.MAX_VALUE);
    for (int cell :
        Ranking.first(
            figures.length,
            top,
            (a, b) ->
                figures[a] != figures[b]
                    ? Long.compare(figures[b], figures[a])
                    : Long.compare(pairs.get(a, 0), pairs.get(b, 0)))) {
      ToLongFunction<String> only = name -> by.equals(name) ? figures[cell] : Values.UNKNOWN;
      out.text(run.catalog().name(pairs.get(cell, 0) >> Integer.SIZE))
          .text(run.catalog().name(pairs.get(cell, 0) & 0xffffffffL));
      out.integer(only.applyAsLong("bytes"))
          .integer(only.applyAsLong("messages"))
          .seconds(only.applyAsLong("latency"))
          .seconds(only.applyAsLong("wait"))
          .integer(only.applyAsLong("unmatched"));
    }
  }

  private interface Pairs {
    void add(long sender, long receiver, double figure, long messages);
  }

  private static void read(RunView run, Query range, String by, Pairs pairs) {
    boolean bytes = by.equals("bytes");
    boolean latency = by.equals("latency");
    switch (by) {
      case "wait" ->
          LinkWaits.forEach(
              run,
              range,
              link -> {
                boolean late = link.kind() == Wait.LATE_SENDER;
                if (!Wait.isInCollective(link.kind())) {
                  pairs.add(
                      late ? link.cause() : link.rank(),
                      late ? link.rank() : link.cause(),
                      (double) link.time(),
                      0);
                }
              });
      case "unmatched" ->
          run.unmerged(
              UnmatchedTotals.MEASURE,
              range,
              (rows, row) -> {
                if (rows.get(row, UnmatchedTotals.SENDS) == 1) {
                  pairs.add(
                      rows.get(row, UnmatchedTotals.SENDER),
                      rows.get(row, UnmatchedTotals.RECEIVER),
                      (double) rows.get(row, UnmatchedTotals.ENDS),
                      0);
                }
              });
      default ->
          run.unmerged(
              Latencies.BY_LINK,
              range,
              (rows, row) -> {
                long count = Latencies.get(rows, row, Latencies.MESSAGES);
                if (!bytes || Latencies.get(rows, row, Latencies.UNSIZED) < count) {
                  pairs.add(
                      rows.get(row, 0),
                      rows.get(row, 1),
                      latency
                          ? Latencies.latency(rows, row)
                          : (double) (bytes ? Latencies.get(rows, row, Latencies.BYTES) : count),
                      count);
                }
              });
    }
  }
}
