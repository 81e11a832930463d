package io.echogram.ingest.trace;

import java.io.Closeable;
import java.io.IOException;

/** Reads one trace of one format. */
public interface TraceReader extends TracePosition, Closeable {
  /**
   * Tells the sink the whole trace. The same trace always gives the same calls in the same order,
   * however its bytes arrive: resuming a run relies on that.
   *
   * <p>Damage is an anomaly, and reading goes on where it can. {@link
   * io.echogram.schemas.BadInputException} is for input that is no trace, or is past a limit.
   */
  void read(TraceSink sink) throws IOException;
}
