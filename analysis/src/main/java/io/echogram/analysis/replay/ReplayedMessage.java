package io.echogram.analysis.replay;

import io.echogram.schemas.SendMode;

/**
 * A message, between the events that begin its two ends.
 *
 * @param blocking whether it was sent by a blocking call that does nothing else
 * @param receiveFlags see {@link io.echogram.schemas.rows.EndFlags}
 * @param receiveSite the call that completed the receive, at {@code received}
 */
public record ReplayedMessage(
    ReplayEvent send,
    ReplayEvent post,
    int communicator,
    long tag,
    long bytes,
    SendMode mode,
    boolean blocking,
    long receiveFlags,
    int receiveSite,
    long received) {
  int compareEnds(ReplayedMessage other) {
    if (send.rank != other.send.rank || post.rank != other.post.rank) {
      return send.rank != other.send.rank
          ? send.rank - other.send.rank
          : post.rank - other.post.rank;
    }
    if (send.entry != other.send.entry || send.turn != other.send.turn) {
      return send.entry != other.send.entry
          ? Long.compare(send.entry, other.send.entry)
          : Long.compare(send.turn, other.send.turn);
    }
    return tag != other.tag ? Long.compare(tag, other.tag) : Long.compare(received, other.received);
  }
}
