package io.echogram.server.table.message;

import static io.echogram.schemas.Values.UNKNOWN;
import static io.echogram.server.table.Column.integer;
import static io.echogram.server.table.Parameter.FROM;
import static io.echogram.server.table.Parameter.RANK;
import static io.echogram.server.table.Parameter.RECEIVER;
import static io.echogram.server.table.Parameter.SENDER;
import static io.echogram.server.table.Parameter.TO;
import static io.echogram.server.table.Parameter.TRAFFIC;

import io.echogram.analysis.measure.message.Traffic;
import io.echogram.analysis.message.LinkTraffic;
import io.echogram.analysis.run.Catalog;
import io.echogram.analysis.run.Query;
import io.echogram.analysis.run.RunView;
import io.echogram.server.table.Column;
import io.echogram.server.table.Parameter;
import io.echogram.server.table.RowWriter;
import io.echogram.server.table.Table;
import java.util.List;

/** The links table. */
public final class LinksTable extends Table {

  public LinksTable() {
    super(
        "links",
        "The traffic between each directed pair of ranks.",
        List.of(
            FROM,
            TO,
            SENDER,
            RECEIVER,
            RANK,
            TRAFFIC,
            TrafficColumns.TAG,
            TrafficColumns.FUNCTION,
            new Parameter(
                "by",
                "link (the default), or tag or function for a row for each of those on a link.")),
        TrafficColumns.join(
            List.of(
                TrafficColumns.LINK,
                TrafficColumns.COUNTS,
                TrafficColumns.LATENCIES,
                List.of(
                    integer(
                        "unmatched_sends", "Sends without a receive; in a running run, in flight."),
                    integer("unmatched_bytes", "Their size."),
                    integer(
                        "collective_messages",
                        "Those of the messages that are inside collectives."),
                    integer("collective_bytes", "Their size."),
                    integer("tag", "With by=tag, the messages' tag."),
                    Column.text(
                        "function",
                        "With by=function, their send_function, as in the table messages.")))));
  }

  @Override
  public void write(RunView run, Query query, RowWriter out) {
    LinkTraffic.forEach(run, query, link -> write(link, run.catalog(), out));
  }

  private static void write(LinkTraffic link, Catalog names, RowWriter out) {
    out.text(names.name(link.sender())).text(names.name(link.receiver()));
    Traffic received = link.received();
    long noBytes = link.unmatchedBytes() == UNKNOWN ? UNKNOWN : 0;
    if (received == null) {
      out.integer(0).integer(noBytes);
      TrafficColumns.LATENCIES.forEach(column -> out.seconds(UNKNOWN));
    } else {
      TrafficColumns.latencies(
          received, out.integer(received.messages()).integer(received.bytes()));
    }
    out.integer(link.unmatchedSends())
        .integer(link.unmatchedBytes())
        .integer(received == null ? 0 : received.collectiveMessages())
        .integer(received == null ? noBytes : received.collectiveBytes())
        .integer(link.tag())
        .text(link.function());
  }
}
