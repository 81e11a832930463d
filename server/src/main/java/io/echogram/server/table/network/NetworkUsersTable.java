package io.echogram.server.table.network;

import static io.echogram.schemas.Values.UNKNOWN;
import static io.echogram.server.table.Column.integer;
import static io.echogram.server.table.Column.number;
import static io.echogram.server.table.Column.text;
import static io.echogram.server.table.Parameter.FROM;
import static io.echogram.server.table.Parameter.RANK;
import static io.echogram.server.table.Parameter.RECEIVER;
import static io.echogram.server.table.Parameter.SENDER;
import static io.echogram.server.table.Parameter.TO;

import com.carrotsearch.hppc.IntArrayList;
import com.carrotsearch.hppc.sorting.IndirectSort;
import io.echogram.analysis.measure.Cells;
import io.echogram.analysis.measure.network.PairLoad;
import io.echogram.analysis.network.Pairs;
import io.echogram.analysis.network.Routes;
import io.echogram.analysis.run.Query;
import io.echogram.analysis.run.RunView;
import io.echogram.schemas.avro.NetworkLink;
import io.echogram.schemas.rows.Rows;
import io.echogram.server.table.Parameter;
import io.echogram.server.table.RowWriter;
import io.echogram.server.table.Table;
import java.util.Arrays;
import java.util.List;

/** The network_users table. */
public final class NetworkUsersTable extends Table {
  public NetworkUsersTable() {
    super(
        "network_users",
        "The pairs of ranks that load each network link, the largest first.",
        List.of(
            FROM,
            TO,
            SENDER,
            RECEIVER,
            RANK,
            NetworkFilter.NETWORK_LINK,
            new Parameter("top", "Only this many of the largest users of each network link.")),
        List.of(
            text("network_link", "SimGrid's name for the link, or for one direction of it."),
            text("sender", "The sending rank."),
            text("receiver", "The receiving rank."),
            integer("messages", "Their messages that crossed it."),
            integer("bytes", "Their bytes that crossed it."),
            number("share", "Their part of the bytes that all ranks put on it, as a share of 1.")));
  }

  @Override
  public void write(RunView run, Query query, RowWriter out) {
    int top = NetworkFilter.top(query);
    Routes routes = new Routes(run);
    List<NetworkLink> links = routes.links();
    Cells pairs = Pairs.ofRanks(run, routes, query.rangeOnly());
    IntArrayList[] users = new IntArrayList[links.size()];
    Arrays.setAll(users, link -> new IntArrayList(0));
    long[] totals = new long[links.size()];
    for (int pair : largestFirst(pairs)) {
      long sender = pairs.get(pair, PairLoad.SENDER);
      long receiver = pairs.get(pair, PairLoad.RECEIVER);
      for (int link : routes.betweenRanks(sender, receiver)) {
        totals[link] += pairs.get(pair, PairLoad.BYTES);
        if (users[link].size() < top
            && query.keepsLink(sender, receiver)
            && NetworkFilter.keeps(query, links.get(link))) {
          users[link].add(pair);
        }
      }
    }
    for (int link = 0; link < users.length; link++) {
      for (int pair : users[link].toArray()) {
        long bytes = Pairs.bytes(pairs, pair);
        out.text(links.get(link).getName())
            .text(run.catalog().name(pairs.get(pair, PairLoad.SENDER)))
            .text(run.catalog().name(pairs.get(pair, PairLoad.RECEIVER)));
        out.integer(pairs.get(pair, PairLoad.MESSAGES))
            .integer(Pairs.bytes(pairs, pair))
            .real(bytes == UNKNOWN ? Double.NaN : (double) bytes / (double) totals[link]);
      }
    }
  }

  private static int[] largestFirst(Cells pairs) {
    Rows rows = pairs.rows();
    return IndirectSort.mergesort(
        0,
        rows.size(),
        (a, b) -> {
          int size = rows.compare(b, a, PairLoad.BYTES, PairLoad.MESSAGES);
          return size != 0 ? size : rows.compare(a, b, PairLoad.SENDER, PairLoad.RECEIVER);
        });
  }
}
