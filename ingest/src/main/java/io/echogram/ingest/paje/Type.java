package io.echogram.ingest.paje;

import static io.echogram.schemas.Values.NONE;

import io.echogram.schemas.MpiCall;
import org.jspecify.annotations.Nullable;

/** A type of container, state, event, variable or link. */
final class Type {
  /** A value of a state, event or link type, with the ids that the sink gave it. */
  static final class Value {
    final String name;
    int site = NONE;

    /** What a state is to MPI; null until it is first entered, unless its alias tells. */
    @Nullable MpiCall call;

    int label = NONE;
    @Nullable Container labelled;

    Value(String name) {
      this.name = name;
    }
  }

  final int number;
  final String name;
  final EventKind definedBy;
  final @Nullable Type parent;

  /** SimGrid's call stack of a rank, or its messages. */
  final boolean smpi;

  /** An earlier type that goes by the same name. */
  @Nullable Type namesake;

  int variable = NONE;
  private @Nullable NameTable<Value> values;

  Type(int number, String name, EventKind definedBy, @Nullable Type parent) {
    this.number = number;
    this.name = name;
    this.definedBy = definedBy;
    this.parent = parent;
    smpi = name.equals("MPI_STATE") || name.equals("MPI_LINK");
  }

  NameTable<Value> values() {
    if (values == null) {
      values = new NameTable<>();
    }
    return values;
  }
}
