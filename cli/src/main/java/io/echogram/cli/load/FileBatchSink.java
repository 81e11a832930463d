package io.echogram.cli.load;

import io.echogram.ingest.record.BatchSink;
import io.echogram.processor.file.FileHost;
import io.echogram.schemas.avro.Action;
import io.echogram.schemas.avro.EventBatch;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** Hands a new run's batches to a {@link FileHost}. After the last, its results are complete. */
public final class FileBatchSink implements BatchSink {
  /** How many batches the reader may be ahead of the processor. */
  private static final int MOST_QUEUED = 8;

  private final FileHost host;
  private final Deque<CompletableFuture<Void>> queued = new ArrayDeque<>();
  private boolean finished;

  public FileBatchSink(FileHost host) {
    this.host = host;
  }

  @Override
  public int partitions() {
    return 1;
  }

  @Override
  public History history() {
    return History.NONE;
  }

  @Override
  public void send(List<EventBatch> batches) {
    EventBatch batch = batches.get(0);
    boolean last = batch.getAction() == Action.FINISH;
    batch.setSentMs(System.currentTimeMillis());
    queued.add(host.submit(batch));
    while (!queued.isEmpty()
        && (last || queued.size() > MOST_QUEUED || queued.element().isDone())) {
      queued.element().join();
      queued.remove();
    }
    finished = last;
  }

  @Override
  public boolean isFinished() {
    return finished;
  }
}
