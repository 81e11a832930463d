package io.echogram.ingest.paraver;

import static io.echogram.schemas.Values.NONE;

import io.echogram.ingest.archive.Allowance;
import io.echogram.ingest.archive.IdMap;
import io.echogram.ingest.paraver.Extrae.Meaning;
import io.echogram.ingest.preload.SourceNames;
import io.echogram.ingest.stack.Stack;
import io.echogram.ingest.trace.TraceSink;
import io.echogram.ingest.trace.TraceSink.VariableKind;
import io.echogram.schemas.Callers;
import io.echogram.schemas.MpiCall;
import io.echogram.schemas.anomaly.ParaverAnomalies;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** What a trace's numbers mean, with the sink's ids for them. */
final class Ids {
  record Site(int id, String name, @Nullable String source, MpiCall call) {}

  /** The callers of a call, or a sample, and the line in the innermost of them. */
  record Place(long key, Stack stack, @Nullable String line) {}

  /** An event type. */
  static final class EventType {
    final long number;
    final String name;
    final Meaning meaning;
    private long unused;
    private int variable = NONE;

    private EventType(long number, String name, Meaning meaning) {
      this.number = number;
      this.name = name;
      this.meaning = meaning;
    }
  }

  /** Extrae shortens a long label, and adds the whole in brackets. */
  private static final Pattern SHORTENED = Pattern.compile("[^\\[]*?\\.\\.[^\\[]* \\[(.+)\\]");

  private static final Pattern LINE = Pattern.compile("(\\d+)\\h+\\(([^,]+)(?:,.*)?\\).*");
  private static final int STACK_FRAME_BYTES = 128;
  private static final int NAMED_UNUSED_TYPES = 5;

  final Place nowhere = new Place(0, Stack.empty(), null);

  private final Labels labels;
  private final Allowance allowance;
  private final TraceSink sink;
  private final IdMap<EventType> types = new IdMap<>();
  private final List<EventType> unused = new ArrayList<>();
  private final IdMap<Place> places = new IdMap<>();
  private final IdMap<Site> sitesByNumbers = new IdMap<>();
  private final Map<List<String>, Site> sites = new HashMap<>();
  private final Map<String, Integer> sampled = new HashMap<>();
  private final Map<List<Object>, Integer> variables = new HashMap<>();

  Ids(Labels labels, Allowance allowance, TraceSink sink) {
    this.labels = labels;
    this.allowance = allowance;
    this.sink = sink;
  }

  EventType type(long number) {
    EventType type = types.get(number);
    if (type == null) {
      Labels.Type label = labels.type(number);
      Meaning meaning = Extrae.meaning(number);
      boolean counter = meaning == Meaning.UNUSED && label != null && label.counter();
      type =
          new EventType(
              number,
              label == null ? "event " + number : label.name(),
              counter ? Meaning.COUNTER : meaning);
      allowance.spend(0);
      types.put(number, type);
    }
    return type;
  }

  /** Counts an event that no table uses. */
  void skip(EventType type) {
    if (type.unused++ == 0) {
      unused.add(type);
    }
  }

  @Nullable String label(EventType type, long value) {
    return labels.value(type.number, value);
  }

  /** A counter's label is as in "PAPI_TOT_INS [Instr completed]". */
  int variable(EventType type) {
    if (type.variable == NONE) {
      boolean counter = type.meaning == Meaning.COUNTER;
      String name = counter ? type.name.replaceFirst(" [(\\[].*", "") : type.name;
      VariableKind kind =
          !counter
              ? VariableKind.LEVEL
              : name.startsWith("Absolute ") ? VariableKind.ACCUMULATED : VariableKind.INCREMENT;
      type.variable =
          variables.computeIfAbsent(List.of(name, kind), key -> sink.variable(name, "", kind));
    }
    return type.variable;
  }

  /** One of MPI or of I/O. */
  Site call(EventType type, long value, Place place) {
    long key = Levels.mix(Levels.mix(type.number, value), place.key);
    Site site = sitesByNumbers.get(key);
    if (site == null) {
      String label = label(type, value);
      if (type.meaning == Meaning.MPI_CALL) {
        String name = label != null && MpiCall.of(label).isMpi() ? label : Extrae.mpiCall(value);
        site = keep(key, site(name, place.line, MpiCall.of(name)));
      } else if (type.number == Extrae.FLUSH) {
        site = keep(key, ioSite("(Extrae writes its buffer)", null));
      } else {
        site =
            keep(
                key,
                ioSite(label == null ? "I/O call " + value : label.replace("()", ""), place.line));
      }
    }
    return site;
  }

  /**
   * @param lines the type of the event that gave {@code line}, if one did
   */
  Site function(EventType type, long value, @Nullable EventType lines, long line) {
    long key = Levels.mix(Levels.mix(type.number, value), line);
    Site site = sitesByNumbers.get(key);
    if (site == null) {
      String name = functionName(type.number, value);
      String source = lines == null ? null : source(lines.number, line);
      site = keep(key, site(name == null ? "function " + value : name, source, MpiCall.NOT_MPI));
    }
    return site;
  }

  /**
   * A state outside all calls of MPI and of I/O, as a call of its own.
   *
   * @param region the function whose line it gets
   */
  Site state(long state, StateNames.Context context, @Nullable Site region) {
    long key = Levels.mix(Levels.mix(~context.ordinal(), state), region == null ? NONE : region.id);
    Site site = sitesByNumbers.get(key);
    if (site == null) {
      String name = StateNames.name(state, context, labels);
      String source = region == null ? null : region.source;
      site =
          keep(
              key,
              state == Extrae.IO
                  ? ioSite(name, source)
                  : site(name, source, StateNames.call(state, context)));
    }
    return site;
  }

  /**
   * @param inside the timed function that is open, which stands for itself and its callers
   */
  Place place(Levels levels, @Nullable Site inside) {
    if (levels.isEmpty()) {
      return nowhere;
    }
    long key = Levels.mix(levels.hash(), inside == null ? NONE : inside.id);
    Place place = places.get(key);
    if (place == null) {
      place = newPlace(key, levels, inside);
      places.put(key, place);
    }
    return place;
  }

  int computing() {
    return sampledSite(Callers.COMPUTING);
  }

  void reportUnused(String trace) {
    long events = unused.stream().mapToLong(type -> type.unused).sum();
    String names =
        unused.stream()
            .sorted((a, b) -> Long.compare(b.unused, a.unused))
            .limit(NAMED_UNUSED_TYPES)
            .map(type -> type.name + ": " + type.unused)
            .collect(Collectors.joining(", "));
    if (events > 0) {
      names += unused.size() > NAMED_UNUSED_TYPES ? ", and other events" : "";
      sink.anomaly(ParaverAnomalies.UNUSED_RECORD, trace, names);
      sink.anomalies(ParaverAnomalies.UNUSED_RECORD, events - 1, names);
    }
  }

  private Place newPlace(long key, Levels levels, @Nullable Site inside) {
    List<Levels.Event> functions = levels.functions();
    allowance.spend((long) STACK_FRAME_BYTES * functions.size());
    Stack stack = nowhere.stack;
    String caller = null;
    for (Levels.Event level : functions) {
      String name = functionName(level.type(), level.value());
      // A Fortran program and the function that starts it are both called main.
      if (name != null && !(name.equals("main") && name.equals(caller))) {
        caller = name;
        stack =
            inside != null && name.equals(inside.name)
                ? nowhere.stack
                : stack.call(sampledSite(name));
      }
    }
    Levels.Event line = levels.innermostLine();
    return new Place(key, stack, line == null ? null : source(line.type(), line.value()));
  }

  private @Nullable String functionName(long type, long value) {
    String label = wholeLabel(type, value);
    return label == null || value == 0 || label.equals("Unresolved") || label.equals("_NOT_Found")
        ? null
        : SourceNames.of(label, true);
  }

  /** A line's label is as in "71 (balance.F90, epoch2d)". */
  private @Nullable String source(long type, long value) {
    String label = wholeLabel(type, value);
    if (label == null || value == 0) {
      return null;
    }
    Matcher line = LINE.matcher(label);
    if (!line.matches()) {
      sink.anomaly(
          ParaverAnomalies.MISSING_LABELS, "the .pcf's '" + label + "' is not a line and a file");
      return null;
    }
    return line.group(1).equals("0") ? null : line.group(2) + ":" + line.group(1);
  }

  private @Nullable String wholeLabel(long type, long value) {
    String label = labels.value(type, value);
    if (label == null) {
      if (value != 0) {
        sink.anomaly(
            ParaverAnomalies.MISSING_LABELS,
            "the .pcf has no name for the value %s of the event %s".formatted(value, type));
      }
      return null;
    }
    Matcher shortened = SHORTENED.matcher(label);
    return shortened.matches() ? shortened.group(1) : label;
  }

  private Site site(String name, @Nullable String source, MpiCall call) {
    return sites.computeIfAbsent(
        List.of(name, source == null ? "" : source, call.name()),
        key -> new Site(sink.site(name, source, null, null, call), name, source, call));
  }

  private Site ioSite(String name, @Nullable String source) {
    return sites.computeIfAbsent(
        List.of(name, source == null ? "" : source),
        key -> new Site(sink.ioSite(name, source, null, null), name, source, MpiCall.NOT_MPI));
  }

  private Site keep(long key, Site site) {
    allowance.spend(0);
    sitesByNumbers.put(key, site);
    return site;
  }

  private int sampledSite(String name) {
    return sampled.computeIfAbsent(name, key -> sink.sampledSite(name, null, null, null));
  }
}
