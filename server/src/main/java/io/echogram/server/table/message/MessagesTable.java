package io.echogram.server.table.message;

import static io.echogram.schemas.Values.NONE;
import static io.echogram.server.table.Column.flag;
import static io.echogram.server.table.Column.integer;
import static io.echogram.server.table.Column.number;
import static io.echogram.server.table.Column.text;
import static io.echogram.server.table.Parameter.FROM;
import static io.echogram.server.table.Parameter.RANK;
import static io.echogram.server.table.Parameter.RECEIVER;
import static io.echogram.server.table.Parameter.SENDER;
import static io.echogram.server.table.Parameter.TO;
import static io.echogram.server.table.Parameter.TRAFFIC;

import io.echogram.analysis.message.MessageFilter;
import io.echogram.analysis.run.Catalog;
import io.echogram.analysis.run.Query;
import io.echogram.analysis.run.RunView;
import io.echogram.analysis.view.MessageId;
import io.echogram.schemas.Repair;
import io.echogram.server.table.RowWriter;
import io.echogram.server.table.Table;
import java.util.List;

/** The messages table. */
public final class MessagesTable extends Table {

  public MessagesTable() {
    super(
        "messages",
        "Every message, in the order received.",
        List.of(
            FROM, TO, SENDER, RECEIVER, RANK, TRAFFIC, TrafficColumns.TAG, TrafficColumns.FUNCTION),
        TrafficColumns.join(
            List.of(
                TrafficColumns.LINK,
                List.of(
                    number("sent_s", "The send's stamp."),
                    number("received_s", "The receive's stamp."),
                    integer("bytes", "Its size."),
                    integer("tag", "Its MPI tag."),
                    text("communicator", "Its communicator, where the trace tells."),
                    flag(
                        "collective",
                        "Whether it is inside a collective, and not the program's own."),
                    text("repair", "What was corrected in SimGrid's record of it."),
                    text("send_call", "The MPI call that sent it."),
                    text("receive_call", "The MPI call in which it arrived."),
                    number("latency_s", "The receive's stamp less the send's."),
                    text(
                        "send_function",
                        "The program's function that makes the sending call, or else that call."),
                    text("receive_function", "Likewise for the receive."),
                    text("id", "For the table message_ends.")))));
  }

  @Override
  public boolean isLarge() {
    return true;
  }

  @Override
  public void write(RunView run, Query query, RowWriter out) {
    Catalog names = run.catalog();
    MessageFilter filter = new MessageFilter(run, query);
    out.list(
        filter.listing(),
        message -> {
          int communicator = message.communicator();
          out.text(names.name(message.sender()))
              .text(names.name(message.receiver()))
              .seconds(message.sent())
              .seconds(message.received())
              .integer(message.bytes())
              .integer(message.tag())
              .text(communicator == NONE ? null : names.groups().get(communicator).name())
              .flag(message.isCollective())
              .text(Repair.describe(message.repairs()))
              .text(names.function(message.sendSite()))
              .text(names.function(message.receiveSite()))
              .seconds(message.received() - message.sent())
              .text(filter.sendFunction(message))
              .text(filter.receiveFunction(message))
              .text(MessageId.of(message, names));
        });
  }
}
