package io.echogram.analysis.view;

import com.carrotsearch.hppc.BitMixer;
import io.echogram.analysis.fact.Fact;
import io.echogram.analysis.fact.MessageRow;
import io.echogram.analysis.run.Query;
import io.echogram.analysis.run.RunView;
import io.echogram.schemas.rows.Rows;
import java.util.function.ObjLongConsumer;

/** The timeline's messages: all while they are few, else one for each group and stretch of time. */
public final class Arrows {
  public static final int MOST = 2000;

  private final Rows first = new Rows(Fact.MESSAGES.width());
  private final Rows picked = new Rows(Fact.MESSAGES.width());
  private final long[] counts;
  private final MessageRow kept = new MessageRow(picked);

  private final Axis axis;
  private final Pixels stretches;
  private final int columns;
  private final boolean both;

  /**
   * @param both whether a message needs both its ranks on the axis
   */
  private Arrows(Axis axis, Pixels stretches, boolean both) {
    this.both = both;
    this.axis = axis;
    this.stretches = stretches;
    columns = Math.max(1, stretches.count());
    counts = new long[axis.groups() * columns];
    while (picked.size() < counts.length) {
      picked.add();
    }
  }

  /** Shows those under way in the query's range, each with how many messages it stands for. */
  public static void forEach(
      RunView run, Query query, Axis axis, ObjLongConsumer<MessageRow> visitor) {
    Arrows arrows =
        new Arrows(
            axis,
            Pixels.of(run, query, MOST / Math.max(1, axis.groups())),
            query.options().containsKey("only"));
    run.forEach(
        Fact.MESSAGES,
        query.rangeOnly(),
        MessageRow::new,
        message -> {
          if (Math.max(message.sent(), message.received()) >= query.from()
              && Math.min(message.sent(), message.received()) < query.to()) {
            arrows.add(message);
          }
        });
    boolean thinned = arrows.first.size() > MOST;
    for (MessageRow arrow :
        MessageRow.BY_RECEIVE_AND_SEND.over(thinned ? arrows.picked : arrows.first)) {
      long count = thinned ? arrows.counts[arrow.row()] : 1;
      if (count > 0) {
        visitor.accept(arrow, count);
      }
    }
  }

  private void add(MessageRow message) {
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
