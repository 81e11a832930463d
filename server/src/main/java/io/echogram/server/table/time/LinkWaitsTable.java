package io.echogram.server.table.time;

import static io.echogram.server.table.Column.integer;
import static io.echogram.server.table.Column.number;
import static io.echogram.server.table.Column.text;
import static io.echogram.server.table.Parameter.FROM;
import static io.echogram.server.table.Parameter.RANK;
import static io.echogram.server.table.Parameter.RECEIVER;
import static io.echogram.server.table.Parameter.SENDER;
import static io.echogram.server.table.Parameter.TO;

import io.echogram.analysis.fact.Wait;
import io.echogram.analysis.run.Catalog;
import io.echogram.analysis.run.Query;
import io.echogram.analysis.run.RunView;
import io.echogram.analysis.time.LinkWaits;
import io.echogram.analysis.time.UnknownWaits;
import io.echogram.server.table.Column;
import io.echogram.server.table.RowWriter;
import io.echogram.server.table.Table;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The link_waits table. */
public final class LinkWaitsTable extends Table {
  public LinkWaitsTable() {
    super(
        "link_waits",
        "How long each rank waited for each other rank. In a collective, the cause counts as sender.",
        List.of(FROM, TO, SENDER, RECEIVER, RANK),
        List.of(
            text("rank", "The rank that waited."),
            text("cause", "The rank that it waited for."),
            text("kind", "late_sender, late_receiver, collective, late_root or early_reduce."),
            integer("count", "The calls that waited."),
            number("wait_s", "For how long."),
            number("longest_s", "The longest of them."),
            text("call", "The function in which it waited most."),
            Column.note()));
  }

  @Override
  public void write(RunView run, Query query, RowWriter out) {
    Catalog names = run.catalog();
    LinkWaits.forEach(
        run,
        query.rangeOnly(),
        link -> {
          if (link.kind() == Wait.LATE_RECEIVER
              ? query.keepsLink(link.rank(), link.cause())
              : query.keepsLink(link.cause(), link.rank())) {
            out.text(names.name(link.rank())).text(names.name(link.cause()));
            out.text(Wait.KINDS.get(link.kind())).integer(link.count());
            out.seconds(link.time())
                .seconds(link.longest())
                .text(link.call())
                .text(note(run, link));
          }
        });
  }

  private static @Nullable String note(RunView run, LinkWaits link) {
    String doubt = UnknownWaits.of(run).why(link.rank(), UnknownWaits.Family.of(link.kind()));
    if (doubt != null) {
      return "The rank may have waited longer. " + doubt;
    }
    return link.kind() > Wait.COLLECTIVE && run.catalog().groups().isEmpty()
        ? "The trace names no root, so the cause is the last rank to enter before this one left."
        : null;
  }
}
