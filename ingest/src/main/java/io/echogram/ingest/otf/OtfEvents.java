package io.echogram.ingest.otf;

import static io.echogram.schemas.Values.NONE;
import static io.echogram.schemas.Values.UNKNOWN;
import static io.echogram.schemas.anomaly.ArchiveAnomalies.UNDEFINED_REFERENCE;

import io.echogram.ingest.archive.Damage;
import io.echogram.ingest.archive.StartOrder.Place;
import io.echogram.ingest.archive.Tally;
import io.echogram.ingest.archive.Timer;
import io.echogram.ingest.otf.OtfIds.Variable;
import io.echogram.ingest.trace.Collective;
import io.echogram.ingest.trace.End;
import io.echogram.ingest.trace.TraceSink;
import io.echogram.schemas.Limits;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Decodes event records, for all streams of an archive. */
final class OtfEvents {
  final OtfIds catalogue;
  final Timer timer;
  final TraceSink sink;

  private final Tally tally;
  private final Fields fields = new Fields();
  private final Map<Integer, Long> beginnings = new HashMap<>();

  OtfEvents(OtfIds catalogue, Timer timer, Tally tally, TraceSink sink) {
    this.catalogue = catalogue;
    this.timer = timer;
    this.tally = tally;
    this.sink = sink;
  }

  /** Reads the record on the current line; {@code lane} is null for an undefined process. */
  void read(OtfLines in, @Nullable Lane lane, long time) throws Damage {
    if (in.take('#')) {
      skipEvent("comments");
      return;
    }
    Keyword keyword = Keyword.of(in.keyword());
    switch (keyword) {
      case KEY_VALUE -> {}
      case SNAPSHOT -> tally.skip("snapshots");
      case NO_OP -> skipEvent("no-ops");
      case FILE_IO -> skipEvent("file I/O");
      case TRANSFER_END -> skipEvent("one-sided synchronisation");
      case ENTER, SEND, RECEIVE, SAMPLE, COLLECTIVE, COLLECTIVE_BEGIN, COLLECTIVE_END, PUT, GET -> {
        fields.read(in, true);
        event(keyword, lane, time);
      }
      case LEAVE, PROCESS_BEGIN, PROCESS_END -> {
        fields.read(in, false);
        event(keyword, lane, time);
      }
      default -> tally.skip("unknown kinds");
    }
  }

  private void skipEvent(String what) {
    tally.event();
    tally.skip(what);
  }

  private void event(Keyword keyword, @Nullable Lane lane, long time) throws Damage {
    if (time == UNKNOWN) {
      throw Damage.unreadable("an event comes before the first time");
    }
    tally.event();
    if (lane == null) {
      sink.anomaly(UNDEFINED_REFERENCE, "an event's process is not defined");
      return;
    }
    lane.lastTime = time;
    if (!lane.hasBegun) {
      lane.hasBegun = true;
      begin(lane.container, time);
    }
    switch (keyword) {
      case ENTER -> {
        int site = catalogue.site(fields.first, fields.either(Field.SOURCE, Field.S));
        sink.enter(lane.id, site, time);
      }
      case LEAVE -> sink.leave(lane.id, time);
      case SEND, RECEIVE -> message(keyword == Keyword.SEND, lane, time);
      case SAMPLE -> reading(lane, time);
      case COLLECTIVE -> wholeCollective(lane, time);
      case COLLECTIVE_BEGIN ->
          lane.collectives.start(fields.get(Field.HANDLE), time, collective(lane, time, UNKNOWN));
      case COLLECTIVE_END -> collectiveEnd(lane, time);
      case PUT, GET -> transfer(keyword == Keyword.PUT ? "put" : "get", lane, time);
      case PROCESS_BEGIN, PROCESS_END -> lane.running = keyword == Keyword.PROCESS_BEGIN;
      default -> throw new IllegalArgumentException(keyword + " is no event");
    }
  }

  /** A process exists from the first event of any of its threads. */
  private void begin(int container, long time) {
    if (time < beginnings.getOrDefault(container, Long.MAX_VALUE)) {
      beginnings.put(container, time);
      sink.started(container, time);
    }
  }

  private void message(boolean send, Lane lane, long time) throws Damage {
    long bytes = size(Field.L);
    long tag = fields.get(Field.T) & 0xffffffffL;
    int communicator = catalogue.group(fields.get(Field.COMMUNICATOR));
    int peer = catalogue.container(fields.first);
    if (peer == NONE) {
      sink.anomaly(UNDEFINED_REFERENCE, "a message's process " + fields.first + " is not defined");
      return;
    }
    End end =
        send
            ? sink.send(lane.container, lane.id, time)
            : sink.receive(lane.container, lane.id, time);
    end.peer = peer;
    end.tag = tag;
    end.communicator = communicator;
    end.bytes = bytes;
    sink.emit(end);
  }

  private void reading(Lane lane, long time) throws Damage {
    long bits = fields.get(Field.VALUE);
    Variable variable = catalogue.variable(fields.first);
    if (variable == null) {
      sink.anomaly(UNDEFINED_REFERENCE, "counter " + fields.first + " is not defined");
    } else {
      sink.reading(lane.container, lane.id, variable.id(), time, variable.value(bits));
    }
  }

  private void wholeCollective(Lane lane, long time) throws Damage {
    long end = time + timer.nanos(Math.max(0, fields.get(Field.DURATION)));
    if (end > Limits.TIME_NS) {
      throw Damage.unreadable("a collective ends more than 126 years from 0");
    }
    lane.collectives.add(collective(lane, time, end));
  }

  private Collective collective(Lane lane, long start, long end) throws Damage {
    return new Collective(
        lane.container,
        lane.collectives.isNext(null) ? lane.id : NONE,
        catalogue.group(fields.get(Field.COMMUNICATOR)),
        catalogue.operation(fields.first),
        catalogue.container(fields.get(Field.ROOT)),
        start,
        end,
        size(Field.S),
        size(Field.RECEIVED),
        true);
  }

  private void collectiveEnd(Lane lane, long time) {
    Place<Collective> place = lane.collectives.take(fields.first);
    Collective begun = place == null ? null : place.item();
    if (place == null || begun == null) {
      tally.skip("ends of collectives without a beginning");
      return;
    }
    boolean blocking = !begun.operation().startsWith("MPI_I");
    lane.collectives.settle(
        place,
        new Collective(
                begun.container(),
                blocking ? begun.lane() : NONE,
                begun.communicator(),
                begun.operation(),
                begun.root(),
                begun.start(),
                time,
                begun.sentBytes(),
                begun.receivedBytes(),
                blocking)
            .completed(time, sink.completing(lane.id, time)));
  }

  private void transfer(String kind, Lane lane, long time) throws Damage {
    long bytes = size(Field.L);
    long targetId = fields.get(Field.P);
    int origin = fields.first == 0 ? lane.container : catalogue.container(fields.first);
    int target = targetId == 0 ? lane.container : catalogue.container(targetId);
    if (origin == NONE || target == NONE) {
      sink.anomaly(UNDEFINED_REFERENCE, "a one-sided transfer's process is not defined");
    } else {
      sink.transfer(origin, target, kind, bytes, time);
    }
  }

  private long size(Field field) throws Damage {
    long bytes = fields.get(field);
    return bytes < 0 ? UNKNOWN : bytes;
  }
}
