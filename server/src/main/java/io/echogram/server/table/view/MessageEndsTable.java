package io.echogram.server.table.view;

import io.echogram.analysis.fact.Fact;
import io.echogram.analysis.fact.MessageRow;
import io.echogram.analysis.run.Catalog;
import io.echogram.analysis.run.Query;
import io.echogram.analysis.run.RunView;
import io.echogram.analysis.time.CallPaths;
import io.echogram.schemas.Durations;
import io.echogram.schemas.Values;
import io.echogram.schemas.rows.CallRow;
import io.echogram.schemas.rows.Manner;
import io.echogram.schemas.rows.Rows;
import io.echogram.server.table.Column;
import io.echogram.server.table.Parameter;
import io.echogram.server.table.RowWriter;
import java.util.List;

/** The message_ends table. */
public final class MessageEndsTable extends ViewTable {
  private static final int MOST = 200;

  public MessageEndsTable() {
    super(
        "message_ends",
        "Messages with the calls at their ends: up to "
            + MOST
            + " of those that a call sends or receives, or of those that a link receives at a time.",
        List.of(CallId.PARAMETER, Parameter.SENDER, Parameter.RECEIVER, CallTable.AT),
        List.of(
            Column.text("sender", "The sending rank."),
            Column.text("receiver", "The receiving rank."),
            Column.number("sent_s", "The send's stamp."),
            Column.number("received_s", "The receive's stamp."),
            Column.integer("bytes", "Its size."),
            Column.integer("tag", "Its MPI tag."),
            Column.text("communicator", "Its communicator, where the trace tells."),
            Column.text("send_id", "The id of the call that sent it."),
            Column.text("send_path", "That call with its callers."),
            Column.text("send_source", "Its file and line."),
            Column.text("receive_id", "Likewise for the call in which it arrived."),
            Column.text("receive_path", "That call with its callers."),
            Column.text("receive_source", "Its file and line.")));
  }

  @Override
  public void write(RunView run, Query query, RowWriter out) {
    CallId id = CallId.of(query);
    CallRow call = id == null ? null : CallFinder.byId(run, id);
    String at = query.options().get(CallTable.AT.name());
    if (call == null && at == null) {
      return;
    }
    long time = at == null ? 0 : Durations.parse(at);
    // A browser's seconds are a double.
    long blur = (long) Math.ulp((double) time);
    Query range =
        call != null
            ? Query.between(call.start(), call.end() + 1)
            : query.within(time - 2 * blur, time + 2 * blur + 1);
    MessageRow found = new MessageRow(new Rows(Fact.MESSAGES.width()));
    run.scan(
        Fact.MESSAGES,
        range,
        rows -> {
          for (MessageRow message = new MessageRow(rows);
              message.next() && found.rows().size() < MOST; ) {
            if (call != null
                ? sending(message).is(call) || receiving(message).is(call)
                : range.contains(message.received())
                    && query.keepsLink(message.sender(), message.receiver())) {
              found.add(message);
            }
          }
        });
    Catalog names = run.catalog();
    for (MessageRow message : MessageRow.BY_RECEIVE.over(found.rows())) {
      out.text(names.name(message.sender()))
          .text(names.name(message.receiver()))
          .seconds(message.sent())
          .seconds(message.received())
          .integer(message.bytes())
          .integer(message.tag());
      out.text(
          message.communicator() == Values.NONE
              ? null
              : names.groups().get(message.communicator()).name());
      writeEnd(run, sending(message), message.sendSite(), message.sendCallers(), out);
      writeEnd(run, receiving(message), message.receiveSite(), message.receiveCallers(), out);
    }
  }

  private static CallId sending(MessageRow message) {
    return new CallId(
        message.sender(), Values.NONE, Manner.turn(message.sendManner()), message.sendEntry());
  }

  private static CallId receiving(MessageRow message) {
    return new CallId(
        message.receiver(),
        Values.NONE,
        Manner.turn(message.receiveManner()),
        message.receiveEntry());
  }

  private static void writeEnd(RunView run, CallId call, int site, long callers, RowWriter out) {
    boolean known = site != Values.NONE;
    out.text(known ? call.text() : null)
        .text(known ? CallPaths.of(run).path(site, callers) : null)
        .text(run.catalog().source(site));
  }
}
