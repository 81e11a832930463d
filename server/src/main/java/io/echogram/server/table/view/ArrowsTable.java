package io.echogram.server.table.view;

import static io.echogram.server.table.Column.integer;
import static io.echogram.server.table.Column.number;
import static io.echogram.server.table.Column.text;
import static io.echogram.server.table.Parameter.FROM;
import static io.echogram.server.table.Parameter.TO;

import com.carrotsearch.hppc.BitMixer;
import io.echogram.analysis.fact.Fact;
import io.echogram.analysis.fact.MessageRow;
import io.echogram.analysis.run.Catalog;
import io.echogram.analysis.run.Query;
import io.echogram.analysis.run.RunView;
import io.echogram.schemas.rows.RowOrder;
import io.echogram.schemas.rows.Rows;
import io.echogram.server.table.RowWriter;
import java.util.List;

/** The arrows table. */
public final class ArrowsTable extends ViewTable {
  private static final int MOST = 2000;
  private static final RowOrder<MessageRow> ORDER = MessageRow.BY_RECEIVE_AND_SEND;

  public ArrowsTable() {
    super(
        "arrows",
        "The messages under way in a range, for the timeline. Beyond "
            + MOST
            + ", those that reach one group of lanes at about one time are shown by one of them, picked as if at random.",
        List.of(FROM, TO, Axis.SPAN, Axis.GROUPS, Axis.ONLY, Axis.OPEN),
        List.of(
            text("sender", "The sending rank."),
            text("receiver", "The receiving rank."),
            integer("sender_group", "Its group on the lanes' axis; null outside the span."),
            integer("receiver_group", "Likewise."),
            number("sent_s", "The send's stamp."),
            number("received_s", "The receive's stamp."),
            integer("bytes", "Its size."),
            integer("messages", "How many messages it stands for.")));
  }

  @Override
  public void write(RunView run, Query query, RowWriter out) {
    Catalog names = run.catalog();
    Axis axis = Axis.ofLanes(run, query);
    Thinning arrows =
        new Thinning(
            axis,
            Pixels.of(run, query, MOST / Math.max(1, axis.groups())),
            query.options().containsKey(Axis.ONLY.name()));
    run.scan(
        Fact.MESSAGES,
        query.rangeOnly(),
        messages -> {
          for (MessageRow message = new MessageRow(messages); message.next(); ) {
            long sent = message.sent();
            long received = message.received();
            if (Math.max(sent, received) >= query.from() && Math.min(sent, received) < query.to()) {
              arrows.add(message);
            }
          }
        });
    boolean thinned = arrows.first.size() > MOST;
    Rows shown = thinned ? arrows.picked : arrows.first;
    for (MessageRow arrow : ORDER.over(shown)) {
      long count = thinned ? arrows.counts[arrow.row()] : 1;
      if (count > 0) {
        long sender = arrow.sender();
        long receiver = arrow.receiver();
        out.text(names.name(sender))
            .text(names.name(receiver))
            .integer(axis.shown(sender))
            .integer(axis.shown(receiver))
            .seconds(arrow.sent())
            .seconds(arrow.received())
            .integer(arrow.bytes())
            .integer(count);
      }
    }
  }

  /** Keeps every message while they are few, and a fair one of each group and stretch of time. */
  private static final class Thinning {
    final Rows first = new Rows(Fact.MESSAGES.width());
    final Rows picked = new Rows(Fact.MESSAGES.width());
    final long[] counts;
    private final MessageRow kept = new MessageRow(picked);

    private final Axis axis;
    private final Pixels stretches;
    private final int columns;
    private final boolean both;

    /**
     * @param both whether a message needs both its ranks on the axis
     */
    Thinning(Axis axis, Pixels stretches, boolean both) {
      this.both = both;
      this.axis = axis;
      this.stretches = stretches;
      columns = Math.max(1, stretches.count());
      counts = new long[axis.groups() * columns];
      while (picked.size() < counts.length) {
        picked.add();
      }
    }

    void add(MessageRow message) {
      int group = axis.ofRank(message.receiver());
      if (group == Axis.OUTSIDE) {
        group = axis.ofRank(message.sender());
      }
      if (group == Axis.OUTSIDE
          || (both
              && (axis.ofRank(message.sender()) == Axis.OUTSIDE
                  || axis.ofRank(message.receiver()) == Axis.OUTSIDE))) {
        return;
      }
      if (first.size() <= MOST) {
        first.add(message.rows(), message.row());
      }
      int cell = group * columns + stretches.at(message.received());
      kept.at(cell);
      if (counts[cell]++ == 0 || draw(message) < draw(kept)) {
        kept.copy(message);
      }
    }

    /** From the message alone, so the order of reading does not show. */
    private static long draw(MessageRow message) {
      return BitMixer.mix64(
          BitMixer.mix64(message.sent() * 31 + message.received())
              + ((long) message.sender() << Integer.SIZE)
              + message.receiver());
    }
  }
}
