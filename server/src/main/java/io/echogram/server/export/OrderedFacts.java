package io.echogram.server.export;

import io.echogram.analysis.fact.Fact;
import io.echogram.analysis.fact.MessageRow;
import io.echogram.analysis.run.Query;
import io.echogram.analysis.run.RunView;
import io.echogram.schemas.rows.CallRow;
import io.echogram.schemas.rows.RowOrder;
import io.echogram.schemas.rows.RowView;
import java.io.IOException;
import java.io.UncheckedIOException;

/** A run's calls and messages, in an order that does not depend on how they are stored. */
final class OrderedFacts {
  interface Visitor<V> {
    void accept(V row) throws IOException;
  }

  private OrderedFacts() {}

  /** By start, and within a lane in the order of entry. */
  static void calls(RunView run, Visitor<CallRow> visitor) {
    each(run, Fact.CALLS, CallRow.BY_ENTRY, visitor);
  }

  /** By the time of their receive. */
  static void messages(RunView run, Visitor<MessageRow> visitor) {
    each(run, Fact.MESSAGES, MessageRow.BY_RECEIVE, visitor);
  }

  private static <V extends RowView<V>> void each(
      RunView run, Fact fact, RowOrder<V> order, Visitor<V> visitor) {
    run.ordered(
        fact,
        Query.ALL,
        row -> true,
        order,
        row -> {
          try {
            visitor.accept(row);
          } catch (IOException e) {
            throw new UncheckedIOException(e);
          }
        });
  }
}
