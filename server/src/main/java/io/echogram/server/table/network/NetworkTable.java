package io.echogram.server.table.network;

import static io.echogram.server.table.Column.flag;
import static io.echogram.server.table.Column.integer;
import static io.echogram.server.table.Column.number;
import static io.echogram.server.table.Column.text;
import static io.echogram.server.table.Parameter.FROM;
import static io.echogram.server.table.Parameter.RANK;
import static io.echogram.server.table.Parameter.RECEIVER;
import static io.echogram.server.table.Parameter.SENDER;
import static io.echogram.server.table.Parameter.TO;
import static io.echogram.server.table.Parameter.WINDOW;

import io.echogram.analysis.measure.Cells;
import io.echogram.analysis.measure.network.PairLoad;
import io.echogram.analysis.network.LinkLoads;
import io.echogram.analysis.network.Pairs;
import io.echogram.analysis.network.Routes;
import io.echogram.analysis.run.Query;
import io.echogram.analysis.run.RunView;
import io.echogram.server.table.Parameter;
import io.echogram.server.table.RowWriter;
import io.echogram.server.table.Table;
import java.util.List;

/** The network table. */
public final class NetworkTable extends Table {
  static final Parameter TOP =
      new Parameter("top", "Only this many of the most used network links.");

  public NetworkTable() {
    super(
        "network",
        "The load on each network link of the platform that carried something, the most used first.",
        List.of(FROM, TO, WINDOW, SENDER, RECEIVER, RANK, NetworkFilter.NETWORK_LINK, TOP),
        List.of(
            text("network_link", "SimGrid's name for the link, or for one direction of it."),
            integer("messages", "Messages that crossed it, by the time of their receive."),
            integer("bytes", "The bytes that crossed it, each message's spread over its transfer."),
            number("capacity_bytes_per_s", "Its declared bandwidth."),
            number("utilisation_mean", "Bytes over what it could have carried, as a share of 1."),
            number(
                "utilisation_peak",
                "The same in its busiest window, estimated from a constant rate for each message."),
            number("latency_s", "Its declared latency."),
            flag("shared", "False where the capacity caps each flow and not their sum."),
            integer(
                "estimated_messages",
                "Those of its messages whose receive was not recorded, so that their time is estimated.")));
  }

  @Override
  public void write(RunView run, Query query, RowWriter out) {
    int top = NetworkFilter.top(query);
    Routes routes = new Routes(run);
    if (routes.links().isEmpty()) {
      return;
    }
    long[] estimated = new long[routes.links().size()];
    Cells pairs = Pairs.unreceived(run, routes, query);
    for (int pair = 0; pair < pairs.size(); pair++) {
      for (int link :
          routes.betweenRanks(
              pairs.get(pair, PairLoad.SENDER), pairs.get(pair, PairLoad.RECEIVER))) {
        estimated[link] += pairs.get(pair, PairLoad.MESSAGES);
      }
    }
    new LinkLoads(run, routes, query)
        .ranking().stream()
            .filter(total -> NetworkFilter.keeps(query, total.link()))
            .limit(top)
            .forEachOrdered(
                total ->
                    out.text(total.link().getName())
                        .integer(total.load().messages)
                        .integer(total.load().knownBytes())
                        .real(total.link().getBytesPerS())
                        .real(total.mean())
                        .real(total.peak())
                        .real(total.link().getLatencyS())
                        .flag(total.link().getShared())
                        .integer(estimated[total.id()]));
  }
}
