package io.echogram.server.table.message;

import static io.echogram.server.table.Column.integer;
import static io.echogram.server.table.Column.number;
import static io.echogram.server.table.Column.text;

import io.echogram.analysis.measure.Scope;
import io.echogram.analysis.measure.message.Traffic;
import io.echogram.server.table.Column;
import io.echogram.server.table.Parameter;
import io.echogram.server.table.RowWriter;
import java.util.List;

/** What the tables of links and windows have in common. */
final class TrafficColumns {
  static final Parameter TAG = new Parameter("tag", "Only the messages with this MPI tag.");
  static final Parameter FUNCTION =
      new Parameter(
          "function",
          "Only those that are sent or received in this function: an MPI call, or any of its callers.");

  static final List<Column> WINDOW =
      List.of(
          number("window_start_s", "The window's start, a multiple of its width."),
          number("window_end_s", "Its end, which it does not include."));
  static final List<Column> LINK =
      List.of(text("sender", "The sending rank."), text("receiver", "The receiving rank."));
  static final List<Column> COUNTS =
      List.of(
          integer("messages", "Messages received."),
          integer("bytes", "Their size, where the trace tells."));
  static final List<Column> RATE =
      List.of(
          number(
              "bytes_per_s",
              "Bytes over the part of the window that lies in the range asked for."));
  static final List<Column> LATENCIES =
      List.of(
          number("latency_min_s", "The least of receive stamp minus send stamp."),
          number("latency_mean_s", "Its mean."),
          number("latency_p50_s", "Its median by nearest rank, within 1%."),
          number("latency_p99_s", "Its 99th percentile, within 1%."),
          number("latency_max_s", "Its greatest."));

  private TrafficColumns() {}

  static List<Column> join(List<List<Column>> groups) {
    return groups.stream().flatMap(List::stream).toList();
  }

  static void window(Scope scope, long window, RowWriter out) {
    out.seconds(window * scope.width()).seconds((window + 1) * scope.width());
  }

  /** The counts, the rate and the latencies of one window. */
  static void figures(Scope scope, Traffic traffic, RowWriter out) {
    long window = traffic.key(0);
    out.integer(traffic.messages())
        .integer(traffic.bytes())
        .real(traffic.bytesPerSecond(scope.endOf(window) - scope.startOf(window)));
    latencies(traffic, out);
  }

  static void latencies(Traffic traffic, RowWriter out) {
    out.seconds(traffic.least())
        .seconds(traffic.mean())
        .seconds(traffic.percentile(50))
        .seconds(traffic.percentile(99))
        .seconds(traffic.most());
  }
}
