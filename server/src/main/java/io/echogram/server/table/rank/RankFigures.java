package io.echogram.server.table.rank;

import static io.echogram.schemas.Values.UNKNOWN;
import static io.echogram.server.table.Column.integer;
import static io.echogram.server.table.Column.number;

import io.echogram.analysis.measure.rank.Volume;
import io.echogram.analysis.network.RankTraffic;
import io.echogram.analysis.run.Query;
import io.echogram.analysis.run.RunView;
import io.echogram.server.table.Column;
import io.echogram.server.table.RowWriter;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The columns that the ranks table and the overall table share. */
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

  private final RunView run;
  private final Query query;
  private final RankTraffic traffic;

  RankFigures(RunView run, Query query) {
    this.run = run;
    this.query = RankFilter.byRank(query);
    traffic = new RankTraffic(run, this.query);
  }

  static List<Column> columnsAfter(Column first) {
    return Stream.concat(Stream.of(first), COLUMNS.stream()).toList();
  }

  int[] ranks() {
    return IntStream.of(run.catalog().ranks()).filter(query::keepsRank).toArray();
  }

  void writeRank(int rank, RowWriter out) {
    write(traffic.of(rank), out);
  }

  void writeAll(RowWriter out) {
    write(traffic.together(ranks()), out);
  }

  private void write(RankTraffic.Sums sums, RowWriter out) {
    Volume sent = sums.sent();
    Volume received = sums.received();
    Volume gaps = sums.gaps();
    out.integer(sent.count()).integer(sent.bytes());
    out.integer(received.count()).integer(received.bytes());
    out.integer(sent.smallest()).integer(sent.largest());
    out.integer(received.smallest()).integer(received.largest());
    out.real(RankFilter.perSecond((double) sent.count(), run, query));
    out.integer(sums.given().count()).integer(sums.given().bytes()).integer(sums.taken().bytes());
    out.seconds(gaps.smallest());
    out.seconds(gaps.count() == 0 ? UNKNOWN : Math.round((double) gaps.bytes() / gaps.count()));
    out.seconds(gaps.largest());
    out.integer(sums.flops() > 0 ? Math.round(sums.flops()) : UNKNOWN);
    out.real(RankFilter.perSecond(sums.flops(), run, query)).real(sums.bytesPerFlop());
  }
}
