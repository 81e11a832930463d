package io.echogram.ingest;

import io.echogram.ingest.record.BatchSink;
import io.echogram.ingest.record.BatchSink.History;
import io.echogram.ingest.record.Recording;
import io.echogram.ingest.record.RunOptions;
import io.echogram.ingest.trace.TraceReader;
import io.echogram.schemas.Source;
import io.echogram.schemas.avro.EventBatch;
import java.util.List;
import java.util.Map;

/** Takes a trace through the real recorder, which trusts a reader more than a test's sink does. */
public final class Recorded implements BatchSink {
  private Recorded() {}

  public static void read(TraceReader reader) {
    new Recording(new RunOptions("run", "t", 0, null, Map.of(), 0, 64, Source.ONLY, null))
        .read(reader, new Recorded(), sink -> {});
  }

  @Override
  public int partitions() {
    return 2;
  }

  @Override
  public History history() {
    return History.NONE;
  }

  @Override
  public void send(List<EventBatch> batches) {}
}
