package io.echogram.server.table.view;

import static io.echogram.server.table.Column.integer;
import static io.echogram.server.table.Column.number;
import static io.echogram.server.table.Parameter.FROM;
import static io.echogram.server.table.Parameter.TO;

import io.echogram.analysis.run.Query;
import io.echogram.analysis.run.RunView;
import io.echogram.analysis.view.TrafficMatrix;
import io.echogram.server.table.Parameter;
import io.echogram.server.table.RowWriter;
import java.util.List;

/** The matrix table. */
public final class MatrixTable extends ViewTable {
  public MatrixTable() {
    super(
        "matrix",
        "The traffic between groups of ranks; the axis table names the groups.",
        List.of(
            FROM,
            TO,
            new Parameter("senders", "Only the senders at these positions, as in 16-31."),
            new Parameter("receivers", "Only the receivers at these positions."),
            GROUPS),
        List.of(
            integer("senders", "The group of senders."),
            integer("receivers", "The group of receivers."),
            integer("messages", "Messages received."),
            integer("bytes", "Their size, where the trace tells."),
            number("latency_mean_s", "The mean of receive stamp minus send stamp."),
            number(
                "wait_s",
                "The time that either end waited for the other; null if the trace cannot tell."),
            integer(
                "unmatched_sends",
                "Sends that have no receive, and are in none of the figures before."),
            integer("unmatched_bytes", "Their size.")));
  }

  @Override
  public void write(RunView run, Query query, RowWriter out) {
    TrafficMatrix.forEach(
        run,
        query,
        cell ->
            out.integer(cell.senders())
                .integer(cell.receivers())
                .integer(cell.messages())
                .integer(cell.bytes())
                .seconds(cell.meanLatency())
                .seconds(cell.waiting())
                .integer(cell.unmatchedSends())
                .integer(cell.unmatchedBytes()));
  }
}
