package io.echogram.server.table.view;

import static io.echogram.server.table.Column.integer;
import static io.echogram.server.table.Column.number;
import static io.echogram.server.table.Column.text;
import static io.echogram.server.table.Parameter.FROM;
import static io.echogram.server.table.Parameter.TO;

import io.echogram.analysis.fact.Fact;
import io.echogram.analysis.fact.Message;
import io.echogram.analysis.run.Catalog;
import io.echogram.analysis.run.Query;
import io.echogram.analysis.run.RunView;
import io.echogram.schemas.rows.Rows;
import io.echogram.server.table.RowWriter;
import java.util.List;

/** The arrows table. */
public final class ArrowsTable extends ViewTable {
  private static final int MOST = 2000;
  private static final int[] ORDER = {
    Message.RECEIVED, Message.SENT, Message.SENDER, Message.RECEIVER, Message.BYTES
  };

  public ArrowsTable() {
    super(
        "arrows",
        "The messages under way in a range, for the timeline. Beyond "
            + MOST
            + ", those that reach one group of lanes at about one time are shown by their slowest.",
        List.of(FROM, TO, Axis.SPAN, Axis.GROUPS),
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
    Axis axis = Axis.ofLanes(names, query);
    Thinning arrows = new Thinning(axis, Pixels.of(run, query, MOST / Math.max(1, axis.groups())));
    run.scan(
        Fact.MESSAGES,
        query.rangeOnly(),
        messages -> {
          for (int row = 0; row < messages.size(); row++) {
            long sent = messages.get(row, Message.SENT);
            long received = messages.get(row, Message.RECEIVED);
            if (Math.max(sent, received) >= query.from() && Math.min(sent, received) < query.to()) {
              arrows.add(messages, row);
            }
          }
        });
    boolean thinned = arrows.first.size() > MOST;
    Rows shown = thinned ? arrows.slowest : arrows.first;
    for (int row : shown.order(ORDER)) {
      long count = thinned ? arrows.counts[row] : 1;
      if (count > 0) {
        long sender = shown.get(row, Message.SENDER);
        long receiver = shown.get(row, Message.RECEIVER);
        out.text(names.name(sender))
            .text(names.name(receiver))
            .integer(axis.shown(sender))
            .integer(axis.shown(receiver))
            .seconds(shown.get(row, Message.SENT))
            .seconds(shown.get(row, Message.RECEIVED))
            .integer(shown.get(row, Message.BYTES))
            .integer(count);
      }
    }
  }

  /** Keeps every message while they are few, and the slowest of each group and stretch of time. */
  private static final class Thinning {
    final Rows first = new Rows(Message.WIDTH);
    final Rows slowest = new Rows(Message.WIDTH);
    final long[] counts;

    private final Axis axis;
    private final Pixels stretches;
    private final int columns;

    Thinning(Axis axis, Pixels stretches) {
      this.axis = axis;
      this.stretches = stretches;
      columns = Math.max(1, stretches.count());
      counts = new long[axis.groups() * columns];
      while (slowest.size() < counts.length) {
        slowest.add();
      }
    }

    void add(Rows messages, int row) {
      int group = axis.ofRank(messages.get(row, Message.RECEIVER));
      if (group == Axis.OUTSIDE) {
        group = axis.ofRank(messages.get(row, Message.SENDER));
      }
      if (group == Axis.OUTSIDE) {
        return;
      }
      if (first.size() <= MOST) {
        first.add(messages, row);
      }
      int cell = group * columns + stretches.at(messages.get(row, Message.RECEIVED));
      if (counts[cell]++ == 0 || isSlower(messages, row, cell)) {
        for (int column : ORDER) {
          slowest.set(cell, column, messages.get(row, column));
        }
      }
    }

    /** Ties are broken by the other columns, so the order of reading does not show. */
    private boolean isSlower(Rows messages, int row, int cell) {
      int order = Long.compare(latency(messages, row), latency(slowest, cell));
      for (int i = 0; order == 0 && i < ORDER.length; i++) {
        order = Long.compare(messages.get(row, ORDER[i]), slowest.get(cell, ORDER[i]));
      }
      return order > 0;
    }

    private static long latency(Rows messages, int row) {
      return messages.get(row, Message.RECEIVED) - messages.get(row, Message.SENT);
    }
  }
}
