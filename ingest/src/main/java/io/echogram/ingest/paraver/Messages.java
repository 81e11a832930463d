package io.echogram.ingest.paraver;

import static io.echogram.schemas.Values.NONE;
import static io.echogram.schemas.Values.UNKNOWN;

import io.echogram.ingest.trace.End;
import io.echogram.ingest.trace.TraceSink;
import io.echogram.schemas.anomaly.ParaverAnomalies;
import java.util.ArrayDeque;
import java.util.PriorityQueue;
import java.util.Queue;

/**
 * One thread's sends, or its receives. A single record tells both ends of a message, so each end
 * waits here until its thread has come to the call that made it.
 */
final class Messages {
  /**
   * @param line that of its record, which also pairs it with its other end
   */
  record Pending(long time, long posted, int peer, long tag, long bytes, long line)
      implements Comparable<Pending> {
    @Override
    public int compareTo(Pending other) {
      return time != other.time ? Long.compare(time, other.time) : Long.compare(line, other.line);
    }
  }

  /** The room that all threads share. */
  static final class Room {
    private static final int MOST = 1_000_000;
    private int used;
  }

  /** Nearly all come in the order of time, and so need no sorting. */
  private final ArrayDeque<Pending> inOrder = new ArrayDeque<>(0);

  private final PriorityQueue<Pending> others = new PriorityQueue<>(1);
  private final boolean sends;
  private final int container;
  private final Room room;
  private final TraceSink sink;
  private long earliest = Long.MAX_VALUE;

  Messages(boolean sends, int container, Room room, TraceSink sink) {
    this.sends = sends;
    this.container = container;
    this.room = room;
    this.sink = sink;
  }

  /**
   * @param now how far the thread has been told
   */
  void add(Pending end, long now) {
    if (end.time < now || room.used == Room.MOST) {
      sink.anomaly(
          ParaverAnomalies.MESSAGE_WITHOUT_CALL,
          "the record is too far from the call that " + (sends ? "sent it" : "received it"));
      tell(end, NONE);
    } else {
      room.used++;
      (inOrder.isEmpty() || inOrder.getLast().time <= end.time ? inOrder : others).add(end);
      earliest = Math.min(earliest, end.time);
    }
  }

  void tellBefore(long time, int lane) {
    while (earliest < time) {
      tell(first().remove(), lane);
      room.used--;
      Pending next = first().peek();
      earliest = next == null ? Long.MAX_VALUE : next.time;
    }
  }

  private Queue<Pending> first() {
    return others.isEmpty()
            || (!inOrder.isEmpty() && inOrder.getFirst().compareTo(others.element()) < 0)
        ? inOrder
        : others;
  }

  private void tell(Pending pending, int lane) {
    End end =
        sends
            ? sink.send(container, lane, pending.time)
            : sink.receive(container, lane, pending.time);
    end.peer = pending.peer;
    end.tag = pending.tag;
    end.bytes = pending.bytes;
    end.posted = sends ? UNKNOWN : pending.posted;
    end.identified = true;
    end.key = pending.line;
    end.line = pending.line;
    sink.emit(end);
  }
}
