package io.echogram.server.table.message;

import static io.echogram.server.table.Column.integer;
import static io.echogram.server.table.Column.number;
import static io.echogram.server.table.Column.text;
import static io.echogram.server.table.Parameter.FROM;
import static io.echogram.server.table.Parameter.RANK;
import static io.echogram.server.table.Parameter.RECEIVER;
import static io.echogram.server.table.Parameter.SENDER;
import static io.echogram.server.table.Parameter.TO;

import io.echogram.analysis.fact.Fact;
import io.echogram.analysis.fact.MessageRow;
import io.echogram.analysis.run.Catalog;
import io.echogram.analysis.run.Query;
import io.echogram.analysis.run.RunView;
import io.echogram.analysis.time.Reasons;
import io.echogram.schemas.avro.RunState;
import io.echogram.schemas.rows.Rows;
import io.echogram.server.table.RowWriter;
import io.echogram.server.table.Table;
import java.util.List;
import java.util.function.Consumer;

/** The unmatched table. */
public final class UnmatchedTable extends Table {
  /** Waiting ends are stored by channel, so sorting them by time takes memory for all. */
  private static final int MOST_SORTED = 200_000;

  public UnmatchedTable() {
    super(
        "unmatched",
        "Sends, then receives, that have no partner; in a running run, not yet.",
        List.of(FROM, TO, SENDER, RECEIVER, RANK),
        List.of(
            text("side", "send or receive."),
            text("sender", "The sending rank, where this end tells."),
            text("receiver", "The receiving rank, where this end tells."),
            number("time_s", "Its stamp."),
            integer("bytes", "Its size."),
            integer("tag", "Its MPI tag."),
            text("reason", "Why it has no partner."),
            text("call", "The MPI call that it was made in."),
            text("source", "That call's file and line, if the trace tells.")));
  }

  @Override
  public void write(RunView run, Query query, RowWriter out) {
    Reasons reasons = new Reasons(run);
    boolean sorted =
        run.total(RunState::getPendingSends) + run.total(RunState::getPendingReceives)
            <= MOST_SORTED;
    MessageRow held = new MessageRow(new Rows(Fact.UNMATCHED.width()));
    Consumer<MessageRow> writer = end -> write(end, run.catalog(), reasons, out);
    Consumer<MessageRow> taker = sorted ? held::add : writer;
    run.scan(
        Fact.UNMATCHED,
        query,
        rows -> {
          for (MessageRow end = new MessageRow(rows); end.next(); ) {
            if (query.contains(end.time()) && query.keepsLink(end.sender(), end.receiver())) {
              taker.accept(end);
            }
          }
        });
    MessageRow.BY_RECEIVE_AND_SEND.over(held.rows()).forEach(writer);
  }

  private static void write(MessageRow end, Catalog names, Reasons reasons, RowWriter out) {
    boolean send = end.isSend();
    out.text(send ? "send" : "receive")
        .text(names.name(end.sender()))
        .text(names.name(end.receiver()))
        .seconds(end.time())
        .integer(end.bytes())
        .integer(end.tag())
        .text(reasons.of(send, send ? end.receiver() : end.sender(), end.excuse()))
        .text(names.function(send ? end.sendSite() : end.receiveSite()))
        .text(names.source(send ? end.sendSite() : end.receiveSite()));
  }
}
