package io.echogram.ingest.otf;

import static io.echogram.schemas.Values.UNKNOWN;

import io.echogram.ingest.archive.StartOrder;
import io.echogram.ingest.trace.Collective;
import io.echogram.ingest.trace.TraceSink;

/** An OTF process or thread while its events are read. */
final class Lane {
  final int container;
  final int id;

  /** Until it ends, a collective's end time is unknown, and it is not passed on. */
  final StartOrder<Collective> collectives;

  long lastTime;
  boolean hasBegun;

  /** Between the records that begin and end the process. */
  boolean running;

  Lane(int container, String name, long start, StartOrder.Room room, TraceSink sink) {
    this.container = container;
    this.id = sink.lane(container, name);
    this.lastTime = start;
    this.collectives =
        new StartOrder<>(
            room,
            call -> {
              if (call.end() != UNKNOWN) {
                sink.collective(call);
              }
            });
  }
}
