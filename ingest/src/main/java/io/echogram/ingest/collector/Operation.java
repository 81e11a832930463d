package io.echogram.ingest.collector;

import io.echogram.ingest.trace.Await;
import io.echogram.ingest.trace.End;
import io.echogram.schemas.MpiCall;
import io.echogram.schemas.Values;
import io.echogram.schemas.rows.Layout;
import org.jspecify.annotations.Nullable;

/** A send, a receive, a probe or a collective, from its beginning until it is complete. */
final class Operation {
  final Item item;
  final MpiGroup group;
  final MpiCall call;

  /** As it was begun; a matched probe gives way to the call that receives. */
  Begun origin;

  /** A container; NONE for any source; of a collective, the root. */
  final int peer;

  /** Its place among all that its rank has begun. */
  final long order;

  long begun;

  final int lane;

  /** When the call that began it returned. */
  long begunUntil = Long.MAX_VALUE;

  /** Of a send, from the start; of a receive, once its message has come. */
  @Nullable End end;

  boolean over;
  boolean cancelled;

  /** Of a receive whose request was freed. It still takes a message, but no call tells when. */
  boolean freed;

  /** Of a receive, the bits of {@link io.echogram.schemas.rows.EndFlags}. */
  int endFlags;

  /** Of a collective, how many its rank had begun on the communicator before. */
  long ordinal = Values.UNKNOWN;

  Operation(
      Begun origin, MpiGroup group, MpiCall call, int peer, long order, int lane, long begun) {
    this.lane = lane;
    this.origin = origin;
    item = origin.item();
    this.group = group;
    this.call = call;
    this.peer = peer;
    this.order = order;
    this.begun = begun;
  }

  boolean isWildcard() {
    return peer == Values.NONE || item.tag() == Item.ANY;
  }

  /**
   * Whether another thread began this while that one was being begun, so that MPI may have taken
   * either first.
   */
  boolean racedWith(Operation earlier) {
    return lane != earlier.lane && begun <= earlier.begunUntil;
  }

  /** Whether this receive could have taken a message. */
  boolean accepts(End message) {
    return group.id() == message.communicator
        && (peer == Values.NONE || peer == message.peer)
        && (item.tag() == Item.ANY || item.tag() == message.tag);
  }

  Await await(boolean awaited) {
    int kind =
        item.kind() == Item.SEND
            ? Layout.Await.SEND
            : item.kind() == Item.COLLECTIVE
                ? Layout.Await.COLLECTIVE
                : awaited ? Layout.Await.RECEIVE : Layout.Await.POSTED;
    return new Await(
        kind,
        peer,
        item.kind() == Item.COLLECTIVE
            ? ordinal
            : item.tag() == Item.ANY ? Values.UNKNOWN : item.tag(),
        group.id());
  }
}
