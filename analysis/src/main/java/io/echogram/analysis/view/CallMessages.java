package io.echogram.analysis.view;

import io.echogram.analysis.fact.Fact;
import io.echogram.analysis.fact.MessageRow;
import io.echogram.analysis.run.Query;
import io.echogram.analysis.run.RunView;
import io.echogram.schemas.Durations;
import io.echogram.schemas.rows.CallRow;
import io.echogram.schemas.rows.Rows;
import java.util.List;

/** Finds the messages that one call sends or receives, or that one link receives at a time. */
public final class CallMessages {
  public static final int MOST = 200;

  private CallMessages() {}

  /** For the parameters of the table {@code message_ends}, in the order received. */
  public static Iterable<MessageRow> of(RunView run, Query query) {
    CallId id = CallId.of(query);
    CallRow call = id == null ? null : CallFinder.byId(run, id);
    String at = query.options().get("at");
    if (call == null && at == null) {
      return List.of();
    }
    long time = at == null ? 0 : Durations.parse(at);
    // A browser's seconds are a double.
    long blur = (long) Math.ulp((double) time);
    Query range =
        call != null
            ? Query.between(call.start(), call.end() + 1)
            : query.within(time - 2 * blur, time + 2 * blur + 1);
    MessageRow found = new MessageRow(new Rows(Fact.MESSAGES.width()));
    run.scan(
        Fact.MESSAGES,
        range,
        rows -> {
          for (MessageRow message = new MessageRow(rows);
              message.next() && found.rows().size() < MOST; ) {
            if (call != null
                ? CallId.ofSend(message).is(call) || CallId.ofReceive(message).is(call)
                : range.contains(message.received())
                    && query.keepsLink(message.sender(), message.receiver())) {
              found.add(message);
            }
          }
        });
    return MessageRow.BY_RECEIVE.over(found.rows());
  }
}
