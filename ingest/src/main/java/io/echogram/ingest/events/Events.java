package io.echogram.ingest.events;

import static io.echogram.schemas.Values.NONE;
import static io.echogram.schemas.Values.UNKNOWN;

import io.echogram.ingest.trace.End;
import io.echogram.ingest.trace.TraceSink;
import io.echogram.schemas.Limits;
import io.echogram.schemas.TraceFormats;
import io.echogram.schemas.anomaly.InputAnomalies;
import io.echogram.schemas.avro.EventType;
import io.echogram.schemas.avro.InputEvent;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Tells a sink the events of any program, whether they came as JSON lines or as Avro. */
public final class Events {
  private static final class Rank {
    final int container;
    final Deque<String> calls = new ArrayDeque<>(0);
    int lane = NONE;
    long time = UNKNOWN;

    Rank(int container) {
      this.container = container;
    }
  }

  /** How many events may pass before the slowest rank is looked for again. */
  private static final int SURVEY_EVENTS = 4096;

  private final TraceSink sink;
  private final Map<String, Rank> ranks = new HashMap<>();
  private final Map<String, Integer> sites = new HashMap<>();
  private final Map<String, Integer> counters = new HashMap<>();
  private final Function<String, Integer> newSite;
  private long latest = UNKNOWN;
  private boolean sorted = true;
  private int untilSurvey;

  public Events(TraceSink sink) {
    this.sink = sink;
    newSite = name -> sink.site(name, null);
    sink.describe("format", TraceFormats.EVENTS);
  }

  /** Why an event cannot be used, or null if it can. */
  public static @Nullable String fault(InputEvent event) {
    String lacking =
        switch (event.getType()) {
          case enter -> isEmpty(event.getFunction()) ? "function" : null;
          case send, receive -> isEmpty(event.getPeer()) ? "peer" : null;
          case counter ->
              isEmpty(event.getName()) ? "name" : event.getValue() == null ? "value" : null;
          case leave -> null;
        };
    if (lacking != null || isEmpty(event.getRank())) {
      return "the type '"
          + event.getType()
          + "' needs the field '"
          + Objects.requireNonNullElse(lacking, "rank")
          + "'";
    } else if (event.getTimeNs() > Limits.TIME_NS || event.getTimeNs() < -Limits.TIME_NS) {
      return "'time_ns' is more than 126 years from 0";
    } else if (event.getBytes() != null && (event.getBytes() < 0 || event.getBytes() >= 1e18)) {
      return "'bytes' is negative or too large";
    } else if (event.getTag() != null && Math.abs((double) event.getTag()) >= 0x1p62) {
      return "'tag' is too large";
    } else if (event.getValue() != null && !Double.isFinite(event.getValue())) {
      return "'value' is not a finite number";
    }
    return isTooLong(event.getRank())
            || isTooLong(event.getPeer())
            || isTooLong(event.getFunction())
            || isTooLong(event.getName())
        ? "a name is longer than " + Limits.NAME_CHARS + " characters"
        : null;
  }

  /**
   * @param event one without a {@link #fault}
   * @param line where it stands in a file, or 0
   */
  public void add(InputEvent event, long line) {
    Rank rank = rank(event.getRank());
    long time = event.getTimeNs();
    if (rank.lane == NONE) {
      rank.lane = sink.lane(rank.container, "main");
    }
    if (time < rank.time) {
      sink.anomaly(
          InputAnomalies.OUT_OF_ORDER,
          "an event of " + event.getRank() + " is earlier than the one before it");
    }
    rank.time = time;
    switch (event.getType()) {
      case enter -> {
        rank.calls.push(event.getFunction());
        sink.enter(rank.lane, sites.computeIfAbsent(event.getFunction(), newSite), time);
      }
      case leave -> leave(rank, event);
      case send, receive -> message(rank, event, line);
      case counter ->
          sink.reading(
              rank.container,
              NONE,
              counters.computeIfAbsent(
                  event.getName(), name -> sink.variable(name, "", TraceSink.VariableKind.READING)),
              time,
              event.getValue());
    }
    advance(time);
  }

  private void leave(Rank rank, InputEvent event) {
    String inside = rank.calls.poll();
    if (inside != null && !isEmpty(event.getFunction()) && !inside.equals(event.getFunction())) {
      sink.anomaly(
          InputAnomalies.OTHER_FUNCTION_LEFT,
          event.getRank() + " leaves " + event.getFunction() + " while in " + inside);
    }
    sink.leave(rank.lane, event.getTimeNs());
  }

  private void message(Rank rank, InputEvent event, long line) {
    int peer = rank(event.getPeer()).container;
    End end =
        event.getType() == EventType.send
            ? sink.send(rank.container, rank.lane, event.getTimeNs())
            : sink.receive(rank.container, rank.lane, event.getTimeNs());
    end.peer = peer;
    end.tag = Objects.requireNonNullElse(event.getTag(), UNKNOWN);
    end.bytes = Objects.requireNonNullElse(event.getBytes(), UNKNOWN);
    end.line = line;
    end.literal = true;
    if (event.getId() != null) {
      end.identified = true;
      end.key =
          event
              .getId()
              .chars()
              .asLongStream()
              .reduce(0xCBF29CE484222325L, (hash, c) -> (hash ^ c) * 0x100000001B3L);
    }
    sink.emit(end);
  }

  /** Once ranks have come out of step, only the slowest tells how far all have been read. */
  private void advance(long time) {
    sorted &= time >= latest;
    latest = Math.max(latest, time);
    if (!sorted && --untilSurvey <= 0) {
      untilSurvey = ranks.size() < SURVEY_EVENTS / 64 ? 1 : Math.max(SURVEY_EVENTS, ranks.size());
      long least = latest;
      for (Rank rank : ranks.values()) {
        least = rank.lane == NONE ? least : Math.min(least, rank.time);
      }
      sink.reached(least);
    }
  }

  private Rank rank(String name) {
    Rank rank = ranks.get(name);
    if (rank == null) {
      rank = new Rank(sink.namedRank(name));
      ranks.put(name, rank);
    }
    return rank;
  }

  private static boolean isEmpty(@Nullable String text) {
    return text == null || text.isEmpty();
  }

  private static boolean isTooLong(@Nullable String text) {
    return text != null && text.length() > Limits.NAME_CHARS;
  }
}
