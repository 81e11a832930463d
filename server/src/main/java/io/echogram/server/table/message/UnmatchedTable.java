package io.echogram.server.table.message;

import static io.echogram.server.table.Column.integer;
import static io.echogram.server.table.Column.number;
import static io.echogram.server.table.Column.text;
import static io.echogram.server.table.Parameter.FROM;
import static io.echogram.server.table.Parameter.RANK;
import static io.echogram.server.table.Parameter.RECEIVER;
import static io.echogram.server.table.Parameter.SENDER;
import static io.echogram.server.table.Parameter.TO;

import io.echogram.analysis.fact.MessageRow;
import io.echogram.analysis.message.UnmatchedEnds;
import io.echogram.analysis.run.Catalog;
import io.echogram.analysis.run.Query;
import io.echogram.analysis.run.RunView;
import io.echogram.analysis.time.UnmatchedReasons;
import io.echogram.analysis.view.CallId;
import io.echogram.schemas.Values;
import io.echogram.server.table.RowWriter;
import io.echogram.server.table.Table;
import java.util.List;

/** The unmatched table. */
public final class UnmatchedTable extends Table {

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
            text("source", "That call's file and line, if the trace tells."),
            text("call_id", "That call's id, for the table call.")));
  }

  @Override
  public void write(RunView run, Query query, RowWriter out) {
    UnmatchedReasons reasons = new UnmatchedReasons(run);
    UnmatchedEnds.forEach(run, query, end -> write(end, run.catalog(), reasons, out));
  }

  private static void write(
      MessageRow end, Catalog names, UnmatchedReasons reasons, RowWriter out) {
    boolean send = end.isSend();
    int site = send ? end.sendSite() : end.receiveSite();
    out.text(send ? "send" : "receive")
        .text(names.name(end.sender()))
        .text(names.name(end.receiver()))
        .seconds(end.time())
        .integer(end.bytes())
        .integer(end.tag())
        .text(reasons.of(send, send ? end.receiver() : end.sender(), end.excuse()))
        .text(names.function(site))
        .text(names.source(site))
        .text(
            site == Values.NONE
                ? null
                : (send ? CallId.ofSend(end) : CallId.ofReceive(end)).text());
  }
}
