package io.echogram.ingest.paje;

import static io.echogram.ingest.paje.EventKind.DEFINE_CONTAINER_TYPE;
import static io.echogram.schemas.Values.NONE;

import io.echogram.ingest.paje.Type.Value;
import io.echogram.ingest.simgrid.SmpiRank;
import io.echogram.ingest.simgrid.SmpiTrace;
import io.echogram.ingest.text.BadLine;
import io.echogram.ingest.trace.TraceSink;
import io.echogram.schemas.Limits;
import io.echogram.schemas.MpiCall;
import io.echogram.schemas.anomaly.PajeAnomalies;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** The types, values and containers so far. A line may give an alias or a name; an alias wins. */
final class PajeDefinitions {
  private static final int MOST_NAMESAKES = 100;
  private static final Type ACTOR = new Type(-1, "ACTOR", DEFINE_CONTAINER_TYPE, null);

  private final PajeLines lines;
  private final FieldTexts names;
  private final TraceSink sink;
  private final SmpiTrace smpi;
  private final NameTable<Type> typesByAlias = new NameTable<>();
  private final NameTable<Type> typesByName = new NameTable<>();
  private final NameTable<Container> containersByAlias = new NameTable<>();
  private final NameTable<Container> containersByName = new NameTable<>();
  private final Container root =
      new Container(0, "0", new Type(0, "0", DEFINE_CONTAINER_TYPE, null));
  private int types;
  private int containers;

  PajeDefinitions(PajeLines lines, FieldTexts names, TraceSink sink, SmpiTrace smpi) {
    this.lines = lines;
    this.names = names;
    this.sink = sink;
    this.smpi = smpi;
    for (String name : new String[] {"0", "/"}) {
      typesByName.put(name, root.type);
      containersByName.put(name, root);
    }
  }

  boolean hasContainers() {
    return containers > 0 || root.id != NONE;
  }

  void defineType(FieldLayout at) {
    Type parent = type(at.type, DEFINE_CONTAINER_TYPE, null);
    Type type = new Type(++types, names.keep(at.name), at.kind, parent);
    type.namesake = typesByName.get(lines, at.name);
    typesByName.put(lines, at.name, type);
    putAlias(typesByAlias, at, type);
  }

  void defineValue(FieldLayout at) {
    Type type = typesByAlias.get(lines, at.type);
    type = type != null ? type : typesByName.get(lines, at.type);
    if (type == null) {
      throw new BadLine("the type " + lines.quoted(at.type) + " is not defined");
    }
    Value value = new Value(names.keep(at.name));
    if (at.alias < lines.fields && MpiCall.ofEzTraceAlias(lines.text(at.alias)).isMpi()) {
      value.call = MpiCall.ofEzTraceAlias(lines.text(at.alias));
    }
    if (type.values().get(lines, at.name) == null) {
      type.values().put(lines, at.name, value);
    }
    putAlias(type.values(), at, value);
  }

  private <T> void putAlias(NameTable<T> table, FieldLayout at, T named) {
    if (at.alias < lines.fields) {
      names.keepAlias(at.alias);
      table.put(lines, at.alias, named);
    }
  }

  void create(FieldLayout at, long time) {
    Container parent = container(at.container);
    Type type = type(at.type, DEFINE_CONTAINER_TYPE, parent);
    Container before = containersByName.get(lines, at.name);
    if (before != null && before.migrating) {
      before.migrating = false;
      putAlias(containersByAlias, at, before);
      return;
    }
    if (at.file < lines.fields && lines.length(at.file) > 0) {
      sink.anomaly(
          PajeAnomalies.EVENTS_ELSEWHERE,
          "the events of " + lines.quoted(at.name) + " are in " + lines.quoted(at.file));
    }
    Container container = new Container(count(), names.keep(at.name), type);
    container.id =
        sink.container(container.name, type.name, parent.number == 0 ? NONE : parent.id, time);
    container.rank = smpi.create(container.id, container.name, type.name);
    container.olderSibling = parent.lastChild;
    parent.lastChild = container;
    containersByName.put(lines, at.name, container);
    putAlias(containersByAlias, at, container);
  }

  /** An actor that only Echogram's comments tell of. It ends with its host, if not before. */
  Container createActor(String name, int hostField, long time) {
    Container host = containersByName.get(lines, hostField);
    Container actor = new Container(count(), name, ACTOR);
    actor.id = sink.container(name, ACTOR.name, host == null ? NONE : host.id, time);
    if (host != null) {
      actor.olderSibling = host.lastChild;
      host.lastChild = actor;
    }
    return actor;
  }

  private int count() {
    if (++containers > Limits.CONTAINERS) {
      throw lines.refusal(
          "the trace has more than the limit of " + Limits.CONTAINERS + " containers");
    }
    return containers;
  }

  /** Destroys a container and all within it. They keep their names: links may still end there. */
  void destroy(Container outermost, long time) {
    sink.span(time);
    Deque<Container> doomed = new ArrayDeque<>();
    doomed.push(outermost);
    while (!doomed.isEmpty()) {
      Container container = doomed.pop();
      for (Container child = container.lastChild; child != null; child = child.olderSibling) {
        doomed.push(child);
      }
      container.lastChild = null;
      if (!container.destroyed && !container.migrating && container.id != NONE) {
        container.destroyed = true;
        if (container.rank != null) {
          smpi.destroy(container.rank, time);
        }
        sink.destroy(container.id, time);
      }
    }
  }

  /**
   * The sink's id of the one whose calls a container's states are. An SMPI rank is an actor too.
   */
  int caller(Container container, long time) {
    SmpiRank rank = container.type.name.equals("ACTOR") ? smpi.rankOfActor(container.name) : null;
    return rank != null ? rank.container() : id(container, time);
  }

  Container container(int field) {
    Container container = containersByAlias.get(lines, field);
    if (container == null) {
      container = containersByName.get(lines, field);
      if (container == null) {
        throw new BadLine("the container " + lines.quoted(field) + " was never created");
      }
    }
    return container;
  }

  /** The sink's id of a container in which something happens. */
  int id(Container container, long time) {
    if (container.id == NONE) {
      container.id = sink.container(container.name, container.type.name, NONE, time);
    }
    return container.id;
  }

  /** Of the types that share a name, the one that belongs in {@code within}, or else the latest. */
  Type type(int field, EventKind definedBy, @Nullable Container within) {
    Type type = typesByAlias.get(lines, field);
    return type != null && type.definedBy == definedBy ? type : named(field, definedBy, within);
  }

  private Type named(int field, EventKind definedBy, @Nullable Container within) {
    Type latest = null;
    Type type = typesByName.get(lines, field);
    for (int i = 0; type != null && i < MOST_NAMESAKES; i++, type = type.namesake) {
      if (type.definedBy == definedBy) {
        if (within == null || within.type.equals(type.parent)) {
          return type;
        }
        latest = latest == null ? type : latest;
      }
    }
    if (latest == null) {
      String kind = definedBy.name().split("_")[1].toLowerCase(Locale.ROOT);
      throw new BadLine("the " + kind + " type " + lines.quoted(field) + " is not defined");
    }
    return latest;
  }

  /** A value that was never defined stands for itself. */
  Value value(Type type, int field) {
    Value value = type.values().get(lines, field);
    if (value == null) {
      value = new Value(names.keep(field));
      type.values().put(lines, field, value);
    }
    return value;
  }
}
