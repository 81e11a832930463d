package io.echogram.analysis.measure.network;

import static io.echogram.schemas.Values.UNKNOWN;

import io.echogram.analysis.fact.MessageRow;
import io.echogram.analysis.measure.Scope;
import io.echogram.schemas.rows.Rows;

/** When a message was on the network, and how many of its bytes fall in each span of time. */
public final class Transit {
  /** Takes the part of a message that lies in one window. */
  public interface Sink {
    /**
     * @param messages 1 in the window of the receive, else 0
     * @param unsized the same, if the message has no size
     * @param nanos its time in transfer in this window
     */
    void add(
        long window,
        long sender,
        long receiver,
        long messages,
        long unsized,
        long bytes,
        long nanos);
  }

  private Transit() {}

  /** Hands each message to the sink, once for every window of the scope that it reaches. */
  public static void spread(Rows messages, Scope scope, Sink sink) {
    for (MessageRow message = new MessageRow(messages); message.next(); ) {
      spread(message, scope, sink);
    }
  }

  static void spread(MessageRow message, Scope scope, Sink sink) {
    long start = start(message);
    long end = message.received();
    if (end < scope.from() || start >= scope.to()) {
      return;
    }
    long sender = message.sender();
    long receiver = message.receiver();
    long bytes = message.bytes();
    long from = Math.max(start, scope.from());
    long before = movedBefore(from, start, end, bytes);
    for (long window = scope.window(from); from <= end && from < scope.to(); window++) {
      long to = scope.endOf(window);
      long moved = movedBefore(to, start, end, bytes);
      int received = end < to ? 1 : 0;
      int unsized = bytes == UNKNOWN ? received : 0;
      sink.add(
          window, sender, receiver, received, unsized, moved - before, Math.min(to, end) - from);
      before = moved;
      from = to;
    }
  }

  /**
   * A transfer needs both sides, so it starts with the later of the send and the posting of the
   * receive. But a receive that ends as it is posted found an eager message waiting, which had
   * travelled at some time since its send.
   */
  static long start(MessageRow message) {
    long sent = message.sent();
    long posted = message.posted();
    long received = message.received();
    return posted > sent && posted < received ? posted : Math.min(sent, received);
  }

  /** Whether the time from its start to its receive says something about the network. */
  static boolean isTimed(MessageRow message) {
    return Math.max(message.sent(), message.posted()) < message.received();
  }

  /**
   * The whole bytes moved before a time. A span's bytes are a difference of two of these, so spans
   * add up exactly however they are cut.
   */
  static long movedBefore(long time, long start, long end, long bytes) {
    if (time <= start || bytes <= 0) {
      return 0;
    }
    return time >= end
        ? bytes
        : Math.min(
            bytes, (long) ((double) bytes * (double) (time - start) / (double) (end - start)));
  }
}
