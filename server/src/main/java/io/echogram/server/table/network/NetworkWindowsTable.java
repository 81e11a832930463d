package io.echogram.server.table.network;

import static io.echogram.server.table.Column.integer;
import static io.echogram.server.table.Column.number;
import static io.echogram.server.table.Column.text;
import static io.echogram.server.table.Parameter.FROM;
import static io.echogram.server.table.Parameter.RANK;
import static io.echogram.server.table.Parameter.RECEIVER;
import static io.echogram.server.table.Parameter.SENDER;
import static io.echogram.server.table.Parameter.TO;
import static io.echogram.server.table.Parameter.WINDOW;

import io.echogram.analysis.network.LinkLoads;
import io.echogram.analysis.network.Routes;
import io.echogram.analysis.run.Query;
import io.echogram.analysis.run.RunView;
import io.echogram.schemas.avro.NetworkLink;
import io.echogram.server.table.RowWriter;
import io.echogram.server.table.Table;
import java.util.BitSet;
import java.util.List;
import java.util.stream.IntStream;

/** The network_windows table. */
public final class NetworkWindowsTable extends Table {
  public NetworkWindowsTable() {
    super(
        "network_windows",
        "The load on each network link in each window in which it carried something.",
        List.of(
            FROM, TO, WINDOW, SENDER, RECEIVER, RANK, NetworkFilter.NETWORK_LINK, NetworkTable.TOP),
        List.of(
            WindowColumns.START,
            WindowColumns.END,
            text("network_link", "SimGrid's name for the link, or for one direction of it."),
            integer("messages", "Messages that crossed it and were received in this window."),
            integer("bytes", "The bytes that crossed it, each message's spread over its transfer."),
            number(
                "utilisation",
                "Bytes over what it could have carried, as a share of 1; an estimate.")));
  }

  @Override
  public void write(RunView run, Query query, RowWriter out) {
    int top = NetworkFilter.top(query);
    Routes routes = new Routes(run);
    List<NetworkLink> links = routes.links();
    if (links.isEmpty()) {
      return;
    }
    LinkLoads loads = new LinkLoads(run, routes, query);
    IntStream ids =
        top < links.size()
            ? loads.ranking().stream().mapToInt(LinkLoads.Total::id)
            : IntStream.range(0, links.size());
    BitSet kept = new BitSet();
    ids.filter(id -> NetworkFilter.keeps(query, links.get(id))).limit(top).forEach(kept::set);
    loads.each(
        (window, link, load, utilisation) -> {
          if (kept.get(link) && (load.messages > 0 || load.bytes > 0)) {
            WindowColumns.write(loads.windows(), window, out);
            out.text(links.get(link).getName())
                .integer(load.messages)
                .integer(load.knownBytes())
                .real(utilisation);
          }
        });
  }
}
