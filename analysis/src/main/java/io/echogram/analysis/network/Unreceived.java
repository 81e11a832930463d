package io.echogram.analysis.network;

import io.echogram.analysis.fact.Fact;
import io.echogram.analysis.fact.MessageRow;
import io.echogram.analysis.measure.Scope;
import io.echogram.analysis.run.Query;
import io.echogram.analysis.run.RunView;
import io.echogram.analysis.time.UnmatchedReasons;
import io.echogram.schemas.rows.Rows;
import java.util.function.Consumer;

/**
 * Sends whose receives the recorder left out. They crossed the network all the same, so they become
 * messages that take as long as their route would need if it were idle.
 */
final class Unreceived {
  private Unreceived() {}

  /** Shows them as rows of {@link MessageRow}, of all ranks, and some outside the query's range. */
  static void scan(RunView run, Routes routes, Query query, Consumer<Rows> visitor) {
    UnmatchedReasons reasons = new UnmatchedReasons(run);
    Rows messages = new Rows(Fact.MESSAGES.width());
    MessageRow message = new MessageRow(messages);
    run.scan(
        Fact.UNMATCHED,
        Query.between(Scope.EARLIEST, query.to()),
        ends -> {
          messages.clear();
          for (MessageRow end = new MessageRow(ends); end.next(); ) {
            long receiver = end.receiver();
            int[] route = routes.betweenRanks(end.sender(), receiver);
            if (route.length > 0
                && end.isSend()
                && reasons.recordingGap(true, receiver, end.excuse()) != null) {
              long sent = end.sent();
              double bytes = (double) Math.max(0, end.bytes());
              double seconds = routes.latency(route) + bytes / routes.bottleneck(route);
              long received = sent + Math.min(run.end() - sent, (long) Math.ceil(seconds * 1e9));
              message.add(end).setReceived(received);
              // As for an eager message, which keeps the estimate out of the achieved bandwidth.
              message.setPosted(received);
            }
          }
          visitor.accept(messages);
        });
  }
}
