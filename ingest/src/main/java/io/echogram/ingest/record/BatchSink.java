package io.echogram.ingest.record;

import io.echogram.schemas.avro.EventBatch;
import java.util.List;
import java.util.function.Consumer;

/** Where the batches of one run go. */
public interface BatchSink {
  /**
   * A point that an earlier ingest of the same run reached.
   *
   * @param last whether the trace ended there
   */
  record Checkpoint(long position, long digest, boolean last) {}

  /**
   * What the run already holds.
   *
   * @param checkpoints the trace must pass through all of these, or it is another trace
   * @param position every partition has what comes before this
   */
  record History(List<Checkpoint> checkpoints, long position) {
    public static final History NONE = new History(List.of(), 0);
  }

  int partitions();

  History history();

  /** How many rows a batch may have. */
  default int mostRows() {
    return RunOptions.BATCH_ROWS;
  }

  /** Sends one stretch of the trace: a batch for each partition, in their order. */
  void send(List<EventBatch> batches);

  /** Whether it is known to have delivered the run's last batch. */
  default boolean isFinished() {
    return false;
  }

  /** This sink, with each stretch shown to another before it is sent. */
  default BatchSink after(Consumer<List<EventBatch>> step) {
    BatchSink next = this;
    return new BatchSink() {
      @Override
      public int partitions() {
        return next.partitions();
      }

      @Override
      public History history() {
        return next.history();
      }

      @Override
      public int mostRows() {
        return next.mostRows();
      }

      @Override
      public void send(List<EventBatch> batches) {
        step.accept(batches);
        next.send(batches);
      }
    };
  }
}
