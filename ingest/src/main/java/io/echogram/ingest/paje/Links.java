package io.echogram.ingest.paje;

import static io.echogram.schemas.Values.NONE;

import io.echogram.ingest.paje.Type.Value;
import io.echogram.ingest.simgrid.SmpiKey;
import io.echogram.ingest.simgrid.SmpiRank;
import io.echogram.ingest.simgrid.SmpiTrace;
import io.echogram.ingest.trace.End;
import io.echogram.ingest.trace.TraceSink;
import io.echogram.schemas.anomaly.PajeAnomalies;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Turns the starts and ends of links into sends and receives. */
final class Links {
  /** Some producers give every link a value of its own, which must not exhaust the names. */
  private static final int MOST_LABELS = 100_000;

  private static final Set<String> MOVES = Set.of("ACTOR_LINK", "MIGRATE_LINK");
  private static final Pattern EZTRACE_PART =
      Pattern.compile("\\b(len|tag)=(\\d{1,18}|0x\\p{XDigit}{1,15})\\b");

  private record Label(String container, String type, String value) {}

  private final PajeLines lines;
  private final PajeNumbers numbers;
  private final PajeDefinitions defined;
  private final TraceSink sink;
  private final SmpiTrace smpi;
  private final SmpiKey smpiKey = new SmpiKey();
  private final Map<Label, Integer> labels = new HashMap<>();

  Links(
      PajeLines lines,
      PajeNumbers numbers,
      PajeDefinitions defined,
      TraceSink sink,
      SmpiTrace smpi) {
    this.lines = lines;
    this.numbers = numbers;
    this.defined = defined;
    this.sink = sink;
    this.smpi = smpi;
  }

  void read(FieldLayout at, long time) {
    boolean start = at.kind == EventKind.START_LINK;
    Container within = defined.container(at.container);
    Type type = defined.type(at.type, EventKind.DEFINE_LINK_TYPE, within);
    Container endpoint = defined.container(at.endpoint);
    long bytes = numbers.size(at.size);
    Value value = type.values().get(lines, at.value);
    if (value == null && labels.size() < MOST_LABELS) {
      value = defined.value(type, at.value);
    }
    if (value != null && !type.smpi && drawsPlatform(type, value)) {
      sink.span(time);
      if (start) {
        sink.anomaly(PajeAnomalies.TOPOLOGY_LINK, "a link of the platform, at " + endpoint.name);
      }
      return;
    }
    if (value != null && !type.smpi && value.name.equals("M") && MOVES.contains(type.name)) {
      sink.span(time);
      if (start) {
        endpoint.migrating = true;
        sink.anomaly(PajeAnomalies.MIGRATION, endpoint.name + " moves to another host");
      }
      return;
    }
    int label = value == null ? noLabel() : label(within, type, value);
    SmpiRank rank = type.smpi ? endpoint.rank : null;
    if (rank != null && smpiKey.parse(lines.bytes, lines.from[at.key], lines.to[at.key])) {
      if (start) {
        smpi.send(rank, smpiKey, time, bytes, label, lines.number);
      } else {
        smpi.receive(rank, smpiKey, time, label, lines.number);
      }
      return;
    }
    int id = defined.id(endpoint, time);
    End end = start ? sink.send(id, endpoint.lane, time) : sink.receive(id, endpoint.lane, time);
    end.keyed = true;
    end.key = hash(within, type, at.key);
    end.bytes = bytes;
    if (type.name.startsWith("MPI point to point")) {
      readEzTraceValue(lines.text(at.value), end);
    }
    end.label = label;
    end.line = lines.number;
    sink.emit(end);
  }

  /** EZTrace 1 has no fields for size and tag, but puts them in the value. */
  private static void readEzTraceValue(String value, End end) {
    for (Matcher part = EZTRACE_PART.matcher(value); part.find(); ) {
      long number = Long.decode(part.group(2).replaceFirst("^0+(?=\\d)", ""));
      if (part.group(1).equals("len")) {
        end.bytes = number;
      } else {
        end.tag = number;
      }
    }
  }

  /** Old SimGrids say only G, but name the type after what it joins, as in 0-HOST1-LINK4. */
  private static boolean drawsPlatform(Type type, Value value) {
    return (value.name.equals("topology") || value.name.equals("G")) && type.name.contains("-");
  }

  private int label(Container within, Type type, Value value) {
    if (!within.equals(value.labelled)) {
      Label label = new Label(within.name, type.name, value.name);
      Integer id = labels.get(label);
      if (id == null) {
        if (labels.size() == MOST_LABELS) {
          return noLabel();
        }
        id = sink.linkLabel(within.name, type.name, value.name);
        labels.put(label, id);
      }
      value.labelled = within;
      value.label = id;
    }
    return value.label;
  }

  private int noLabel() {
    sink.anomaly(PajeAnomalies.LINK_VALUE_DROPPED, "more than " + MOST_LABELS + " link values");
    return NONE;
  }

  private long hash(Container within, Type type, int key) {
    long hash = mix((long) within.number << 32 | type.number);
    for (int at = lines.from[key]; at < lines.to[key]; at++) {
      hash = mix(hash + (lines.bytes[at] & 0xFF) + 1);
    }
    return hash;
  }

  private static long mix(long value) {
    long mixed = (value ^ value >>> 32) * 0x9E3779B97F4A7C15L;
    return mixed ^ mixed >>> 29;
  }
}
