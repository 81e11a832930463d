package io.echogram.processor.table.network;

import static io.echogram.processor.table.Column.integer;
import static io.echogram.processor.table.Column.number;
import static io.echogram.processor.table.Column.text;
import static io.echogram.processor.table.Parameter.FROM;
import static io.echogram.processor.table.Parameter.RANK;
import static io.echogram.processor.table.Parameter.RECEIVER;
import static io.echogram.processor.table.Parameter.SENDER;
import static io.echogram.processor.table.Parameter.TO;
import static io.echogram.processor.table.Parameter.WINDOW;

import io.echogram.processor.query.Query;
import io.echogram.processor.query.RunView;
import io.echogram.processor.table.RowWriter;
import io.echogram.processor.table.Table;
import io.echogram.schemas.avro.NetworkLink;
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
            Windowing.START,
            Windowing.END,
            text("network_link", "SimGrid's name for the link, or for one direction of it."),
            integer("messages", "Messages that crossed it and were received in this window."),
            integer("bytes", "The bytes that crossed it, each message's spread over its transfer."),
            number("utilisation", "Bytes over what it could have carried, as a share of 1.")));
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
            loads.windows().write(window, out);
            out.text(links.get(link).getName())
                .integer(load.messages)
                .integer(load.knownBytes())
                .real(utilisation);
          }
        });
  }
}
