package io.echogram.cli;

import io.echogram.cli.load.Trace;
import io.echogram.ingest.record.Outlet;
import io.echogram.schemas.avro.EventBatch;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** An outlet that hands each stretch of a trace to a test. */
public record Tap(int partitions, Outlet.History history, Consumer<List<EventBatch>> receiver)
    implements Outlet {

  /** All of a trace as a new run, for a test to deliver as it likes. */
  public static List<List<EventBatch>> stretches(
      Trace trace, String run, int partitions, int batchRows) {
    List<List<EventBatch>> stretches = new ArrayList<>();
    trace.read(run, new Tap(partitions, History.NONE, stretches::add), batchRows);
    return stretches;
  }

  /** One that passes each stretch on to another outlet, and then lets the test look. */
  public static Tap behind(Outlet outlet, Runnable look) {
    return new Tap(
        outlet.partitions(),
        outlet.history(),
        batches -> {
          outlet.send(batches);
          look.run();
        });
  }

  @Override
  public void send(List<EventBatch> batches) {
    receiver.accept(batches);
  }
}
