package io.echogram.server.table.network;

import static io.echogram.server.table.Column.integer;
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
import io.echogram.analysis.run.Query;
import io.echogram.analysis.run.RunView;
import io.echogram.server.table.RowWriter;
import io.echogram.server.table.Table;
import java.util.List;

/** The hosts table. */
public final class HostsTable extends Table {
  public HostsTable() {
    super(
        "hosts",
        "The traffic from each host of the platform to each other, and to itself.",
        List.of(FROM, TO, SENDER, RECEIVER, RANK),
        List.of(
            text("from_host", "The host of the sending ranks."),
            text("to_host", "The host of the receiving ranks."),
            integer("messages", "Messages, by the time of their receive."),
            integer("bytes", "Their bytes, each message's spread over its transfer.")));
  }

  @Override
  public void write(RunView run, Query query, RowWriter out) {
    Cells hosts = Pairs.ofHosts(run, new Routes(run), query);
    for (int pair : hosts.rows().order(Pairs.FROM_HOST, Pairs.TO_HOST)) {
      out.text(run.catalog().text(hosts.get(pair, Pairs.FROM_HOST)))
          .text(run.catalog().text(hosts.get(pair, Pairs.TO_HOST)));
      out.integer(hosts.get(pair, PairLoad.MESSAGES)).integer(Pairs.bytes(hosts, pair));
    }
  }
}
