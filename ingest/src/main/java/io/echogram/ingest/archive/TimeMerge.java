package io.echogram.ingest.archive;

import io.echogram.ingest.trace.TraceSink;
import io.echogram.schemas.Limits;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Plays streams in the order of time, so that a send seldom waits long for its receive. Damage ends
 * only the stream that has it.
 */
public final class TimeMerge {
  /**
   * More streams than this are merged in turns, which bounds the memory of buffers and inflaters.
   * Pairing does not depend on the order between ranks.
   */
  private static final int WIDTH = 4096;

  // A binary heap by time, in two arrays.
  private final long[] times = new long[WIDTH];
  private final int[] indexes = new int[WIDTH];
  private int size;
  private @Nullable EventFile current;

  /** The position in the stream that is playing, if one is. */
  public String position(String otherwise) {
    return current == null ? otherwise : current.position();
  }

  public void play(List<? extends EventFile> streams, TraceSink sink) {
    for (int from = 0; from < streams.size(); from += WIDTH) {
      List<? extends EventFile> turn =
          streams.subList(from, Math.min(streams.size(), from + WIDTH));
      try {
        merge(turn.toArray(EventFile[]::new), from + WIDTH >= streams.size(), sink);
      } finally {
        turn.forEach(EventFile::release);
        current = null;
      }
    }
  }

  private void merge(EventFile[] streams, boolean lastTurn, TraceSink sink) {
    // Every stream starts before all time, so its first step only finds its first stamp.
    size = streams.length;
    for (int i = 0; i < size; i++) {
      times[i] = Long.MIN_VALUE + i;
      indexes[i] = i;
    }
    while (size > 0) {
      int index = indexes[0];
      long until = size == 1 ? EventFile.END - 1 : times[1];
      if (size > 2 && times[2] < until) {
        until = times[2];
      }
      sink.reached(lastTurn ? Math.max(times[0], -Limits.TIME_NS) : -Limits.TIME_NS);
      long next = step(streams[index], times[0] == Long.MIN_VALUE + index, until, sink);
      if (next == EventFile.END) {
        size--;
        replaceFirst(times[size], indexes[size]);
      } else {
        replaceFirst(next, index);
      }
    }
  }

  private long step(EventFile stream, boolean first, long until, TraceSink sink) {
    current = stream;
    String loss = null;
    try {
      if (first) {
        stream.open();
      }
      long next = stream.advance(until);
      if (next != EventFile.END) {
        return next;
      }
    } catch (Damage damage) {
      loss = stream.position() + ": " + damage.reason();
      sink.anomaly(damage.kind(), stream.position(), loss);
    }
    stream.ended(loss);
    stream.release();
    return EventFile.END;
  }

  private void replaceFirst(long time, int index) {
    long[] times = this.times;
    int[] indexes = this.indexes;
    int at = 0;
    for (int child = 1; child < size; child = 2 * at + 1) {
      if (child + 1 < size && times[child + 1] < times[child]) {
        child++;
      }
      if (times[child] > time) {
        break;
      }
      times[at] = times[child];
      indexes[at] = indexes[child];
      at = child;
    }
    times[at] = time;
    indexes[at] = index;
  }
}
