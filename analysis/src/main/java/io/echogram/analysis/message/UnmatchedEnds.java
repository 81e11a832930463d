package io.echogram.analysis.message;

import io.echogram.analysis.fact.Fact;
import io.echogram.analysis.fact.MessageRow;
import io.echogram.analysis.run.Query;
import io.echogram.analysis.run.RunView;
import io.echogram.schemas.rows.Rows;
import java.util.function.Consumer;

/** Lists the sends and receives that have no partner. */
public final class UnmatchedEnds {
  /** Waiting ends are stored by channel, so sorting them by time takes memory for all. */
  private static final int MOST_SORTED = 200_000;

  private UnmatchedEnds() {}

  /** Shows sends and then receives, each in the order of time unless they are very many. */
  public static void forEach(RunView run, Query query, Consumer<MessageRow> visitor) {
    boolean sorted = run.unmatched() <= MOST_SORTED;
    MessageRow held = new MessageRow(new Rows(Fact.UNMATCHED.width()));
    Consumer<MessageRow> taker = sorted ? held::add : visitor;
    run.forEach(
        Fact.UNMATCHED,
        query,
        MessageRow::new,
        end -> {
          if (query.contains(end.time()) && query.keepsLink(end.sender(), end.receiver())) {
            taker.accept(end);
          }
        });
    MessageRow.BY_RECEIVE_AND_SEND.over(held.rows()).forEach(visitor);
  }
}
