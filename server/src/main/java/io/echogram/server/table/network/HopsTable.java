package io.echogram.server.table.network;

import static io.echogram.server.table.Column.integer;
import static io.echogram.server.table.Column.text;
import static io.echogram.server.table.Parameter.FROM;
import static io.echogram.server.table.Parameter.RANK;
import static io.echogram.server.table.Parameter.RECEIVER;
import static io.echogram.server.table.Parameter.SENDER;
import static io.echogram.server.table.Parameter.TO;

import io.echogram.analysis.measure.Cells;
import io.echogram.analysis.network.Pairs;
import io.echogram.analysis.network.Routes;
import io.echogram.analysis.run.Query;
import io.echogram.analysis.run.RunView;
import io.echogram.schemas.avro.NetworkLink;
import io.echogram.server.table.RowWriter;
import io.echogram.server.table.Table;
import java.util.List;

/** The hops table. */
public final class HopsTable extends Table {
  public HopsTable() {
    super(
        "hops",
        "The route between each two hosts that communicated, a network link to a row.",
        List.of(FROM, TO, SENDER, RECEIVER, RANK, NetworkFilter.NETWORK_LINK),
        List.of(
            text("from_host", "Where the route begins."),
            text("to_host", "Where it ends."),
            integer("hop", "The link's place in the route, from 0."),
            text("network_link", "SimGrid's name for the link, or for one direction of it.")));
  }

  @Override
  public void write(RunView run, Query query, RowWriter out) {
    Routes routes = new Routes(run);
    Cells hosts = Pairs.ofHosts(run, routes, query);
    for (int pair : hosts.rows().order(Pairs.FROM_HOST, Pairs.TO_HOST)) {
      long from = hosts.get(pair, Pairs.FROM_HOST);
      long to = hosts.get(pair, Pairs.TO_HOST);
      int[] route = routes.betweenHosts(from, to);
      for (int hop = 0; hop < route.length; hop++) {
        NetworkLink link = routes.links().get(route[hop]);
        if (NetworkFilter.keeps(query, link)) {
          out.text(run.catalog().text(from))
              .text(run.catalog().text(to))
              .integer(hop)
              .text(link.getName());
        }
      }
    }
  }
}
