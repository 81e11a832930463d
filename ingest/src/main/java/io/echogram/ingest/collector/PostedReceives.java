package io.echogram.ingest.collector;

import io.echogram.ingest.trace.End;
import io.echogram.ingest.trace.TraceSink;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Passes on a rank's receives in the order in which MPI matched them, which is that of posting,
 * though they complete in any order. A receive waits only for the earlier ones that could have
 * taken its message, so one that stays open for a whole run holds up nothing else.
 */
final class PostedReceives {
  /** A record's own two methods are slow in quick-compiled code. */
  private record Channel(int communicator, int peer, long tag) {
    @Override
    public boolean equals(Object other) {
      return other instanceof Channel it
          && communicator == it.communicator
          && peer == it.peer
          && tag == it.tag;
    }

    @Override
    public int hashCode() {
      return (communicator * 31 + peer) * 31 + Long.hashCode(tag);
    }
  }

  private static final Comparator<Operation> BY_POSTING =
      Comparator.comparingLong(receive -> receive.order);

  private final TraceSink sink;
  private final Map<Channel, PriorityQueue<Operation>> channels = new LinkedHashMap<>();
  private final Set<Operation> wildcards = new LinkedHashSet<>();

  PostedReceives(TraceSink sink) {
    this.sink = sink;
  }

  void post(Operation receive) {
    if (receive.isWildcard()) {
      wildcards.add(receive);
    } else {
      queue(new Channel(receive.group.id(), receive.peer, receive.item.tag()), receive);
    }
  }

  /** Takes a receive that is over, with or without a message. */
  void settle(Operation receive) {
    End end = receive.end;
    if (!receive.isWildcard()) {
      Channel channel = new Channel(receive.group.id(), receive.peer, receive.item.tag());
      PriorityQueue<Operation> queue = channels.get(channel);
      if (queue != null && hasOvertaken(receive, queue)) {
        queue.remove(receive);
        emit(receive);
      }
      if (queue != null && drain(queue)) {
        channels.remove(channel);
      }
      return;
    }
    wildcards.remove(receive);
    if (end != null) {
      queue(new Channel(end.communicator, end.peer, end.tag), receive);
    }
    channels.values().removeIf(this::drain);
  }

  /** The freed receives that took the messages before the one that a receive has just got. */
  List<Operation> freedBefore(Operation receive, End message) {
    PriorityQueue<Operation> queue =
        channels.get(new Channel(message.communicator, message.peer, message.tag));
    return queue == null
        ? List.of()
        : queue.stream()
            .filter(other -> other.freed && !other.over && other.order < receive.order)
            .sorted(BY_POSTING)
            .toList();
  }

  /** Those that have had no message yet. */
  Stream<Operation> open() {
    return held().filter(receive -> !receive.over);
  }

  /** All that have not been passed on, in no order. */
  Stream<Operation> held() {
    return Stream.concat(
        wildcards.stream(), channels.values().stream().flatMap(PriorityQueue::stream));
  }

  /** Passes on all that is held back, and keeps only what is still open. */
  void flush() {
    for (PriorityQueue<Operation> queue : channels.values()) {
      queue.stream().filter(receive -> receive.over).sorted(BY_POSTING).forEach(this::emit);
      queue.removeIf(receive -> receive.over);
    }
  }

  private void queue(Channel channel, Operation receive) {
    channels.computeIfAbsent(channel, first -> new PriorityQueue<>(2, BY_POSTING)).add(receive);
  }

  /**
   * Of receives that threads posted at once, the first to be complete is taken to have been the
   * first.
   */
  private boolean hasOvertaken(Operation receive, PriorityQueue<Operation> queue) {
    return receive.lane != queue.element().lane
        && !isBehindWildcard(receive)
        && queue.stream()
            .allMatch(other -> other.order >= receive.order || receive.racedWith(other));
  }

  /** Gives true if nothing is left. */
  private boolean drain(PriorityQueue<Operation> queue) {
    while (!queue.isEmpty() && queue.element().over && !isBehindWildcard(queue.element())) {
      emit(queue.remove());
    }
    return queue.isEmpty();
  }

  private boolean isBehindWildcard(Operation receive) {
    End end = receive.end;
    for (Operation wildcard : wildcards) {
      if (end == null || wildcard.order > receive.order) {
        break;
      }
      if (wildcard.accepts(end)) {
        return true;
      }
    }
    return false;
  }

  private void emit(Operation receive) {
    if (receive.end != null) {
      sink.emit(receive.end);
    }
  }
}
