package io.echogram.server.table.view;

import io.echogram.analysis.fact.MessageRow;
import io.echogram.analysis.run.Catalog;
import io.echogram.analysis.run.Query;
import io.echogram.analysis.run.RunView;
import io.echogram.analysis.time.CallPaths;
import io.echogram.analysis.view.CallId;
import io.echogram.analysis.view.CallMessages;
import io.echogram.analysis.view.MessageId;
import io.echogram.schemas.Values;
import io.echogram.server.table.Column;
import io.echogram.server.table.Parameter;
import io.echogram.server.table.RowWriter;
import java.util.List;

/** The message_ends table. */
public final class MessageEndsTable extends ViewTable {

  public MessageEndsTable() {
    super(
        "message_ends",
        "Messages with the calls at their ends: that with an id, or up to "
            + CallMessages.MOST
            + " of those that a call sends or receives, or of those that a link receives at a time.",
        List.of(
            new Parameter("message", "The id of a message, as other tables give it."),
            CALL,
            Parameter.SENDER,
            Parameter.RECEIVER,
            AT),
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
            Column.text("receive_source", "Its file and line."),
            Column.text("id", "The message's id."),
            Column.flag("outgoing", "Whether the call that is asked for sends it."),
            Column.text("send_stack", CallColumns.STACK),
            Column.text("receive_stack", CallColumns.STACK)));
  }

  @Override
  public void write(RunView run, Query query, RowWriter out) {
    Catalog names = run.catalog();
    for (MessageRow message : CallMessages.of(run, query)) {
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
      writeEnd(run, CallId.ofSend(message), message.sendSite(), message.sendCallers(), out);
      writeEnd(
          run, CallId.ofReceive(message), message.receiveSite(), message.receiveCallers(), out);
      out.text(MessageId.of(message, names)).flag(CallMessages.isSentBy(query, message));
      writeStack(run, message.sendSite(), message.sendCallers(), out);
      writeStack(run, message.receiveSite(), message.receiveCallers(), out);
    }
  }

  private static void writeStack(RunView run, int site, long callers, RowWriter out) {
    out.text(site == Values.NONE ? null : CallColumns.stack(run, site, callers));
  }

  private static void writeEnd(RunView run, CallId call, int site, long callers, RowWriter out) {
    boolean known = site != Values.NONE;
    out.text(known ? call.text() : null)
        .text(known ? CallPaths.of(run).path(site, callers) : null)
        .text(run.catalog().source(site));
  }
}
