package io.echogram.ingest.paraver;

import io.echogram.ingest.trace.TraceSink;

/** What all threads of a trace share. */
final class Shared {
  final TraceSink sink;
  final Ids ids;
  final Collectives collectives;
  final Messages.Room room = new Messages.Room();

  /** The end time in the header, in nanoseconds. */
  final long end;

  /** Whether Paraver's cutter has made the trace. */
  boolean chopped;

  Shared(TraceSink sink, Ids ids, Collectives collectives, long end) {
    this.sink = sink;
    this.ids = ids;
    this.collectives = collectives;
    this.end = end;
  }
}
