package io.echogram.analysis.view;

import io.echogram.analysis.fact.Fact;
import io.echogram.analysis.fact.MessageRow;
import io.echogram.analysis.run.Query;
import io.echogram.analysis.run.RunView;
import io.echogram.schemas.Durations;
import io.echogram.schemas.rows.Rows;
import java.util.List;
import java.util.function.Predicate;

/** Finds a message by its id, those of one call, or those that a link receives at a time. */
public final class CallMessages {
  public static final int MOST = 200;

  private CallMessages() {}

  /** For the parameters of the table {@code message_ends}, in the order received. */
  public static Iterable<MessageRow> of(RunView run, Query query) {
    String id = query.options().get("message");
    if (id != null) {
      long time = MessageId.received(id);
      return find(
          run,
          Query.between(time, time + 1),
          message -> message.received() == time && MessageId.of(message, run.catalog()).equals(id));
    }
    CallId callId = CallId.of(query);
    SingleCall call = callId == null ? null : CallFinder.byId(run, callId);
    if (call != null) {
      return find(
          run,
          Query.between(call.start(), call.end() + 1),
          message ->
              CallId.ofSend(message).is(call.id()) || CallId.ofReceive(message).is(call.id()));
    }
    String at = query.options().get("at");
    if (at == null) {
      return List.of();
    }
    long time = Durations.parse(at);
    // A browser's seconds are a double.
    long blur = 2 * (long) Math.ulp((double) time);
    Query range = query.within(time - blur, time + blur + 1);
    return find(
        run,
        range,
        message ->
            range.contains(message.received())
                && query.keepsLink(message.sender(), message.receiver()));
  }

  /** Whether the call that the query names is the one that sends a message. */
  public static boolean isSentBy(Query query, MessageRow message) {
    CallId call = CallId.of(query);
    return call != null && CallId.ofSend(message).is(call);
  }

  static Iterable<MessageRow> find(RunView run, Query range, Predicate<MessageRow> wanted) {
    MessageRow found = new MessageRow(new Rows(Fact.MESSAGES.width()));
    run.forEach(
        Fact.MESSAGES,
        range,
        MessageRow::new,
        message -> {
          if (found.rows().size() < MOST && wanted.test(message)) {
            found.add(message);
          }
        });
    return MessageRow.BY_RECEIVE.over(found.rows());
  }
}
