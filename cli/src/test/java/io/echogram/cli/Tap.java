package io.echogram.cli;

import io.echogram.cli.load.Trace;
import io.echogram.ingest.record.BatchSink;
import io.echogram.schemas.avro.EventBatch;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** A batch sink that hands each stretch of a trace to a test. */
public record Tap(int partitions, BatchSink.History history, Consumer<List<EventBatch>> receiver)
    implements BatchSink {

  /** All of a trace as a new run, for a test to deliver as it likes. */
  public static List<List<EventBatch>> stretches(
      Trace trace, String run, int partitions, int batchRows) {
    List<List<EventBatch>> stretches = new ArrayList<>();
    trace.read(run, new Tap(partitions, History.NONE, stretches::add), batchRows);
    return stretches;
  }

  /** One that passes each stretch on to another sink, and then lets the test look. */
  public static Tap behind(BatchSink batchSink, Runnable look) {
    return new Tap(
        batchSink.partitions(),
        batchSink.history(),
        batches -> {
          batchSink.send(batches);
          look.run();
        });
  }

  @Override
  public void send(List<EventBatch> batches) {
    receiver.accept(batches);
  }
}
