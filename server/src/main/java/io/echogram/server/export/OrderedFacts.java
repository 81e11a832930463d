package io.echogram.server.export;

import io.echogram.analysis.fact.Fact;
import io.echogram.analysis.fact.Message;
import io.echogram.analysis.run.Query;
import io.echogram.analysis.run.RunView;
import io.echogram.analysis.run.Slice;
import io.echogram.schemas.rows.Layout.Call;
import io.echogram.schemas.rows.Rows;
import java.io.IOException;
import java.io.UncheckedIOException;

/** A run's calls and messages, in an order that does not depend on how they are stored. */
final class OrderedFacts {
  interface Visitor {
    void accept(Rows rows, int row) throws IOException;
  }

  private static final int[] CALL_ORDER = {
    Call.START, Call.LANE, Call.FLAGS, Call.DEPTH, Call.END, Call.SITE
  };
  private static final int[] MESSAGE_ORDER = {
    Message.RECEIVED,
    Message.RECEIVER,
    Message.SENDER,
    Message.SENT,
    Message.TAG,
    Message.BYTES,
    Message.LABEL
  };

  private OrderedFacts() {}

  /** By start, and within a lane in the order of entry. */
  static void calls(RunView run, Visitor visitor) {
    each(run, Fact.CALLS, CALL_ORDER, visitor);
  }

  /** By the time of their receive. */
  static void messages(RunView run, Visitor visitor) {
    each(run, Fact.MESSAGES, MESSAGE_ORDER, visitor);
  }

  private static void each(RunView run, Fact fact, int[] order, Visitor visitor) {
    run.ordered(
        fact,
        Query.ALL,
        Slice.Filter.ALL,
        order,
        (rows, row) -> {
          try {
            visitor.accept(rows, row);
          } catch (IOException e) {
            throw new UncheckedIOException(e);
          }
        });
  }
}
