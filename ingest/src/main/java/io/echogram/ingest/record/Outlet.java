package io.echogram.ingest.record;

import io.echogram.schemas.avro.EventBatch;
import java.util.List;

/** Where the batches of one run go. */
public interface Outlet {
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
}
