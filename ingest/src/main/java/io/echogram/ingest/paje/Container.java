package io.echogram.ingest.paje;

import static io.echogram.schemas.Values.NONE;

import io.echogram.ingest.simgrid.SmpiRank;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A container, with the present state of its stacks and variables. */
final class Container {
  /** What a container has for one state type or one variable type. */
  static final class Slot {
    final Type type;
    int lane = NONE;
    double level;

    Slot(Type type) {
      this.type = type;
    }
  }

  final int number;
  final String name;
  final Type type;

  /** The sink's id. The root has none until something happens in it. */
  int id = NONE;

  boolean destroyed;

  /** SimGrid is about to destroy it and create it again on another host. */
  boolean migrating;

  @Nullable Container lastChild;
  @Nullable Container olderSibling;
  @Nullable SmpiRank rank;

  /** The state type used last, and its lane: where a link's end is taken to happen. */
  @Nullable Type stateType;

  int lane = NONE;

  /** Most containers have one, and there can be half a million containers. */
  private @Nullable Slot first;

  private @Nullable Map<Type, Slot> others;

  Container(int number, String name, Type type) {
    this.number = number;
    this.name = name;
    this.type = type;
  }

  Slot slot(Type of, FieldTexts names) {
    first = first == null ? new Slot(of) : first;
    if (first.type.equals(of)) {
      return first;
    }
    others = others == null ? new HashMap<>(2) : others;
    Slot slot = others.get(of);
    if (slot == null) {
      // The first is paid for by the container itself.
      names.countOne();
      slot = new Slot(of);
      others.put(of, slot);
    }
    return slot;
  }
}
