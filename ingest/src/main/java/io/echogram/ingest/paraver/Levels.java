package io.echogram.ingest.paraver;

import com.carrotsearch.hppc.LongArrayList;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The events that tell one call stack: a function and a line for each of some levels. */
final class Levels {
  record Event(long type, long value) {
    long level() {
      return type % Extrae.LEVELS;
    }
  }

  /** Types and values in turn. */
  private final LongArrayList functions = new LongArrayList(0);

  private long lineType;
  private long line;
  private long hash;

  static long mix(long hash, long more) {
    long mixed = (hash * 0xD6E8FEB86659FD93L + more + 1) * 0x9E3779B97F4A7C15L;
    return mixed ^ mixed >>> 29;
  }

  void addFunction(long type, long value) {
    if (value != 0 && functions.size() < 2 * Extrae.LEVELS) {
      functions.add(type, value);
      hash = mix(mix(hash, type), value);
    }
  }

  void addLine(long type, long value) {
    if (value != 0 && (lineType == 0 || type < lineType)) {
      lineType = type;
      line = value;
    }
  }

  boolean isEmpty() {
    return lineType == 0 && functions.isEmpty();
  }

  long hash() {
    return mix(mix(hash, lineType), line);
  }

  /** The outermost first. */
  List<Event> functions() {
    List<Event> events = new ArrayList<>();
    for (int at = 0; at < functions.size(); at += 2) {
      events.add(new Event(functions.get(at), functions.get(at + 1)));
    }
    events.sort(Comparator.comparingLong(Event::level).reversed());
    return events;
  }

  @Nullable Event innermostLine() {
    return lineType == 0 ? null : new Event(lineType, line);
  }

  void clear() {
    functions.elementsCount = 0;
    lineType = line = hash = 0;
  }
}
