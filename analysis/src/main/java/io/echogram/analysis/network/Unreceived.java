package io.echogram.analysis.network;

import io.echogram.analysis.fact.Fact;
import io.echogram.analysis.fact.Message;
import io.echogram.analysis.measure.Scope;
import io.echogram.analysis.run.Query;
import io.echogram.analysis.run.Reasons;
import io.echogram.analysis.run.RunView;
import io.echogram.schemas.rows.Rows;
import java.util.function.Consumer;

/**
 * Sends whose receives the recorder left out. They crossed the network all the same, so they become
 * messages that take as long as their route would need if it were idle.
 */
final class Unreceived {
  private Unreceived() {}

  /** Shows them as rows of {@link Message}, of all ranks, and some outside the query's range. */
  static void scan(RunView run, Routes routes, Query query, Consumer<Rows> visitor) {
    Reasons reasons = new Reasons(run);
    Rows messages = new Rows(Message.WIDTH);
    run.scan(
        Fact.UNMATCHED,
        Windowing.between(Query.ALL, Scope.EARLIEST, query.to()),
        ends -> {
          messages.clear();
          for (int end = 0; end < ends.size(); end++) {
            long receiver = ends.get(end, Message.RECEIVER);
            int[] route = routes.betweenRanks(ends.get(end, Message.SENDER), receiver);
            if (route.length > 0
                && Message.isSend(ends, end)
                && reasons.recordingGap(true, receiver, ends.get(end, Message.EXCUSE)) != null) {
              long sent = ends.get(end, Message.SENT);
              double bytes = (double) Math.max(0, ends.get(end, Message.BYTES));
              double seconds = routes.latency(route) + bytes / routes.bottleneck(route);
              long received = sent + Math.min(run.end() - sent, (long) Math.ceil(seconds * 1e9));
              int message = messages.add(ends, end);
              messages.set(message, Message.RECEIVED, received);
              // As for an eager message, which keeps the estimate out of the achieved bandwidth.
              messages.set(message, Message.POSTED, received);
            }
          }
          visitor.accept(messages);
        });
  }
}
