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
import io.echogram.analysis.fact.Message;
import io.echogram.analysis.run.Catalog;
import io.echogram.analysis.run.Query;
import io.echogram.analysis.run.Reasons;
import io.echogram.analysis.run.RunView;
import io.echogram.schemas.avro.RunState;
import io.echogram.schemas.rows.Rows;
import io.echogram.server.table.RowWriter;
import io.echogram.server.table.Table;
import java.util.List;
import java.util.function.ObjIntConsumer;

/** The unmatched table. */
public final class UnmatchedTable extends Table {
  /** Waiting ends are stored by channel, so sorting them by time takes memory for all. */
  private static final int MOST_SORTED = 200_000;

  private static final int[] ORDER = {
    Message.RECEIVED,
    Message.SENT,
    Message.SENDER,
    Message.RECEIVER,
    Message.TAG,
    Message.BYTES,
    Message.LINE
  };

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
            text("call", "The MPI call that it was made in.")));
  }

  @Override
  public void write(RunView run, Query query, RowWriter out) {
    Reasons reasons = new Reasons(run);
    boolean sorted =
        run.total(RunState::getPendingSends) + run.total(RunState::getPendingReceives)
            <= MOST_SORTED;
    Rows held = new Rows(Message.WIDTH);
    ObjIntConsumer<Rows> writer = (rows, row) -> write(rows, row, run.catalog(), reasons, out);
    ObjIntConsumer<Rows> taker = sorted ? held::add : writer;
    run.scan(
        Fact.UNMATCHED,
        query,
        rows -> {
          for (int row = 0; row < rows.size(); row++) {
            if (query.contains(Message.time(rows, row))
                && query.keepsLink(
                    rows.get(row, Message.SENDER), rows.get(row, Message.RECEIVER))) {
              taker.accept(rows, row);
            }
          }
        });
    for (int row : held.order(ORDER)) {
      writer.accept(held, row);
    }
  }

  private static void write(Rows rows, int row, Catalog names, Reasons reasons, RowWriter out) {
    boolean send = Message.isSend(rows, row);
    out.text(send ? "send" : "receive")
        .text(names.name(rows.get(row, Message.SENDER)))
        .text(names.name(rows.get(row, Message.RECEIVER)))
        .seconds(Message.time(rows, row))
        .integer(rows.get(row, Message.BYTES))
        .integer(rows.get(row, Message.TAG))
        .text(
            reasons.of(
                send,
                rows.get(row, send ? Message.RECEIVER : Message.SENDER),
                rows.get(row, Message.EXCUSE)))
        .text(names.function(rows.get(row, send ? Message.SEND_SITE : Message.RECEIVE_SITE)));
  }
}
