package io.echogram.ingest.paje;

import static io.echogram.schemas.Values.NONE;

import io.echogram.ingest.paje.Type.Value;
import io.echogram.ingest.simgrid.SmpiRank;
import io.echogram.ingest.simgrid.SmpiTrace;
import io.echogram.ingest.trace.TraceSink;
import io.echogram.schemas.MpiCall;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Turns states into calls, on one lane for each container and state type. */
final class States {
  private record Site(String function, String source) {}

  private final PajeLines lines;
  private final FieldTexts names;
  private final PajeDefinitions defined;
  private final TraceSink sink;
  private final SmpiTrace smpi;

  /** By {@link Site}, or by the function alone where there is no source: there can be a million. */
  private final Map<Object, Integer> sites = new HashMap<>();

  States(
      PajeLines lines, FieldTexts names, PajeDefinitions defined, TraceSink sink, SmpiTrace smpi) {
    this.lines = lines;
    this.names = names;
    this.defined = defined;
    this.sink = sink;
    this.smpi = smpi;
  }

  void change(FieldLayout at, long time) {
    Container container = defined.container(at.container);
    Type type = defined.type(at.type, EventKind.DEFINE_STATE_TYPE, container);
    if (container.rank != null
        ? type.smpi && container.rank.isInRecordedCall()
        : !smpi.actors().isEmpty() && type.name.equals("ACTOR_STATE")) {
      // Echogram's comments tell the same, and more.
      return;
    }
    if (!type.equals(container.stateType)) {
      switchLane(container, type, time);
    }
    int lane = container.lane;
    SmpiRank rank = type.smpi ? container.rank : null;
    EventKind kind = at.kind;
    if (kind == EventKind.POP_STATE) {
      leave(rank, lane, time);
      return;
    }
    if (kind != EventKind.PUSH_STATE) {
      sink.span(time);
      for (int open = sink.depth(lane); open > 0; open--) {
        leave(rank, lane, time);
      }
    }
    if (kind != EventKind.RESET_STATE) {
      Value value = defined.value(type, at.value);
      if (value.call == null) {
        value.call = type.smpi ? MpiCall.ofSimGrid(value.name) : MpiCall.of(value.name);
      }
      sink.enter(lane, site(value, value.call, at), time);
      if (rank != null) {
        smpi.enter(rank, lane, value.call, time);
      }
    }
  }

  private void leave(@Nullable SmpiRank rank, int lane, long time) {
    if (rank != null) {
      smpi.leave(rank, time);
    }
    sink.leave(lane, time);
  }

  private void switchLane(Container container, Type type, long time) {
    Container.Slot slot = container.slot(type, names);
    if (slot.lane == NONE) {
      slot.lane = sink.lane(defined.caller(container, time), type.name);
    }
    container.stateType = type;
    container.lane = slot.lane;
  }

  private int site(Value value, MpiCall call, FieldLayout at) {
    if (at.file < lines.fields && at.line < lines.fields && lines.length(at.file) > 0) {
      return site(value.name, names.text(at.file) + ":" + names.text(at.line), call);
    }
    if (value.site == NONE) {
      value.site = site(value.name, null, call);
    }
    return value.site;
  }

  private int site(String function, @Nullable String source, MpiCall call) {
    Object site = source == null ? function : new Site(function, source);
    int id = sites.getOrDefault(site, NONE);
    if (id == NONE) {
      if (source != null) {
        names.countOne();
        names.countChars(source.length());
      }
      id = sink.site(function, source, null, null, call);
      sites.put(site, id);
    }
    return id;
  }
}
