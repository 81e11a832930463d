package io.echogram.ingest.paje;

import static io.echogram.schemas.Values.NONE;

import io.echogram.ingest.simgrid.SmpiTrace;
import io.echogram.ingest.text.BadLine;
import io.echogram.ingest.trace.TraceSink;
import io.echogram.schemas.anomaly.PajeAnomalies;
import java.util.HashMap;
import java.util.Map;

/** Acts on one event line after another. */
final class PajeEvents {
  private final PajeLines lines;
  private final TraceSink sink;
  private final PajeNumbers numbers;
  private final FieldTexts names;
  private final PajeDefinitions defined;
  private final States states;
  private final Links links;
  private final Comments comments;
  private final Map<String, Integer> variables = new HashMap<>();

  PajeEvents(PajeLines lines, long nanosPerUnit, TraceSink sink, SmpiTrace smpi) {
    this.lines = lines;
    this.sink = sink;
    numbers = new PajeNumbers(lines, nanosPerUnit);
    names = new FieldTexts(lines, sink);
    defined = new PajeDefinitions(lines, names, sink, smpi);
    states = new States(lines, names, defined, sink, smpi);
    links = new Links(lines, numbers, defined, sink, smpi);
    comments = new Comments(lines, names, defined, sink, smpi);
  }

  boolean hasContainers() {
    return defined.hasContainers();
  }

  void readComment() {
    comments.read();
  }

  void read(FieldLayout at) {
    switch (at.kind) {
      case PUSH_STATE, POP_STATE, SET_STATE, RESET_STATE ->
          states.change(at, numbers.time(at.time));
      case START_LINK, END_LINK -> links.read(at, numbers.time(at.time));
      case SET_VARIABLE, ADD_VARIABLE, SUB_VARIABLE -> reading(at, numbers.time(at.time));
      case NEW_EVENT -> mark(at, numbers.time(at.time));
      case CREATE_CONTAINER -> defined.create(at, numbers.time(at.time));
      case DESTROY_CONTAINER -> defined.destroy(defined.container(at.name), numbers.time(at.time));
      case DEFINE_ENTITY_VALUE -> defined.defineValue(at);
      case UNKNOWN -> sink.anomaly(PajeAnomalies.UNKNOWN_EVENT, lines.quotedLine());
      default -> defined.defineType(at);
    }
  }

  private void reading(FieldLayout at, long time) {
    Container container = defined.container(at.container);
    Type type = defined.type(at.type, EventKind.DEFINE_VARIABLE_TYPE, container);
    double value = numbers.value(at.value);
    if (type.variable == NONE) {
      type.variable =
          variables.computeIfAbsent(
              type.name, name -> sink.variable(name, "", TraceSink.VariableKind.LEVEL));
    }
    Container.Slot slot = container.slot(type, names);
    double level =
        switch (at.kind) {
          case ADD_VARIABLE -> slot.level + value;
          case SUB_VARIABLE -> slot.level - value;
          default -> value;
        };
    if (Double.isInfinite(level)) {
      throw new BadLine("the variable grows too large");
    }
    slot.level = level;
    sink.reading(defined.id(container, time), NONE, type.variable, time, level);
  }

  private void mark(FieldLayout at, long time) {
    Container container = defined.container(at.container);
    Type type = defined.type(at.type, EventKind.DEFINE_EVENT_TYPE, container);
    Type.Value value = type.values().get(lines, at.value);
    String text = value == null ? names.text(at.value) : value.name;
    sink.mark(defined.id(container, time), type.name, text, time);
  }
}
