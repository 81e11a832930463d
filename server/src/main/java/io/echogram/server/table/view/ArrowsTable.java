package io.echogram.server.table.view;

import static io.echogram.server.table.Column.integer;
import static io.echogram.server.table.Column.number;
import static io.echogram.server.table.Column.text;
import static io.echogram.server.table.Parameter.FROM;
import static io.echogram.server.table.Parameter.TO;

import io.echogram.analysis.run.Catalog;
import io.echogram.analysis.run.Query;
import io.echogram.analysis.run.RunView;
import io.echogram.analysis.view.Arrows;
import io.echogram.analysis.view.Axis;
import io.echogram.analysis.view.MessageId;
import io.echogram.server.table.RowWriter;
import java.util.List;

/** The arrows table. */
public final class ArrowsTable extends ViewTable {

  public ArrowsTable() {
    super(
        "arrows",
        "The messages under way in a range, for the timeline. Beyond "
            + Arrows.MOST
            + ", those that reach one group of lanes at about one time are shown by one of them, picked as if at random.",
        List.of(FROM, TO, SPAN, GROUPS, ONLY, OPEN),
        List.of(
            text("sender", "The sending rank."),
            text("receiver", "The receiving rank."),
            integer("sender_group", "Its group on the lanes' axis; null outside the span."),
            integer("receiver_group", "Likewise."),
            number("sent_s", "The send's stamp."),
            number("received_s", "The receive's stamp."),
            integer("bytes", "Its size."),
            integer("messages", "How many messages it stands for."),
            integer("tag", "Its MPI tag."),
            text("id", "For the table message_ends.")));
  }

  @Override
  public void write(RunView run, Query query, RowWriter out) {
    Catalog names = run.catalog();
    Axis axis = Axis.ofLanes(run, query);
    Arrows.forEach(
        run,
        query,
        axis,
        (arrow, count) ->
            out.text(names.name(arrow.sender()))
                .text(names.name(arrow.receiver()))
                .integer(axis.shown(arrow.sender()))
                .integer(axis.shown(arrow.receiver()))
                .seconds(arrow.sent())
                .seconds(arrow.received())
                .integer(arrow.bytes())
                .integer(count)
                .integer(arrow.tag())
                .text(MessageId.of(arrow, names)));
  }
}
