package io.echogram.server.table.network;

import static io.echogram.server.table.Column.number;
import static io.echogram.server.table.Column.text;
import static io.echogram.server.table.Parameter.FROM;
import static io.echogram.server.table.Parameter.RANK;
import static io.echogram.server.table.Parameter.RECEIVER;
import static io.echogram.server.table.Parameter.SENDER;
import static io.echogram.server.table.Parameter.TO;

import io.echogram.analysis.measure.Cells;
import io.echogram.analysis.measure.network.PairLoad;
import io.echogram.analysis.network.Pairs;
import io.echogram.analysis.network.Routes;
import io.echogram.analysis.run.Catalog;
import io.echogram.analysis.run.Query;
import io.echogram.analysis.run.RunView;
import io.echogram.server.table.RowWriter;
import io.echogram.server.table.Table;
import java.util.List;
import java.util.StringJoiner;

/** The routes table. */
public final class RoutesTable extends Table {
  public RoutesTable() {
    super(
        "routes",
        "Each link's route on the platform, and how much of the route's bandwidth it achieved.",
        List.of(FROM, TO, SENDER, RECEIVER, RANK),
        List.of(
            text("sender", "The sending rank."),
            text("receiver", "The receiving rank."),
            text("from_host", "The sender's host."),
            text("to_host", "The receiver's host."),
            text("route", "The network links in order, with ' > ' between them."),
            number("route_latency_s", "The sum of their declared latencies."),
            number("bottleneck_bytes_per_s", "The least of their declared bandwidths."),
            number("achieved_share", "The achieved bandwidth over the bottleneck's."),
            number(
                "achieved_bytes_per_s", "The link's bytes over its messages' time in transfer.")));
  }

  @Override
  public void write(RunView run, Query query, RowWriter out) {
    Routes routes = new Routes(run);
    Catalog names = run.catalog();
    Cells pairs = Pairs.ofRanks(run, routes, query);
    for (int pair : pairs.rows().order(PairLoad.SENDER, PairLoad.RECEIVER)) {
      long sender = pairs.get(pair, PairLoad.SENDER);
      long receiver = pairs.get(pair, PairLoad.RECEIVER);
      int[] route = routes.betweenRanks(sender, receiver);
      StringJoiner hops = new StringJoiner(" > ");
      for (int link : route) {
        hops.add(routes.links().get(link).getName());
      }
      double achieved =
          (double) pairs.get(pair, PairLoad.TIMED_BYTES)
              * 1e9
              / (double) pairs.get(pair, PairLoad.TIMED_NANOS);
      out.text(names.name(sender))
          .text(names.name(receiver))
          .text(names.text(routes.host(sender)))
          .text(names.text(routes.host(receiver)))
          .text(route.length == 0 ? null : hops.toString())
          .real(routes.latency(route))
          .real(routes.bottleneck(route))
          .real(route.length == 0 ? Double.NaN : achieved / routes.bottleneck(route))
          .real(achieved);
    }
  }
}
