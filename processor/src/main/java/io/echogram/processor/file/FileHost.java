package io.echogram.processor.file;

import io.echogram.processor.core.Output;
import io.echogram.processor.core.RunKeeper;
import io.echogram.processor.store.Runs;
import io.echogram.schemas.avro.EventBatch;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/**
 * Processes runs without Kafka, as one partition whose store is a temporary file. Any number of
 * threads may submit batches and read {@link #runs} meanwhile.
 */
public final class FileHost implements AutoCloseable {
  private final TemporaryStore store;
  private final RunKeeper keeper;
  private final Runs runs;

  /** A thread of its own lets a trace's reader go on meanwhile. */
  private final ExecutorService processor = Executors.newSingleThreadExecutor(FileHost::daemon);

  public FileHost() {
    this(RunKeeper.MOST_WAITING);
  }

  /**
   * @param mostWaiting see {@link RunKeeper#MOST_WAITING}
   */
  public FileHost(int mostWaiting) {
    store = new TemporaryStore(Path.of(System.getProperty("java.io.tmpdir")));
    keeper = new RunKeeper(store, store::write, Output.NONE, mostWaiting);
    runs = new Runs(() -> List.of(store));
  }

  /**
   * Queues a batch. The future completes when queries see it, and fails if it cannot be used or
   * stored. The queue has no bound, so a sender must wait for its earlier batches.
   */
  public CompletableFuture<Void> submit(EventBatch batch) {
    return CompletableFuture.runAsync(
        () -> {
          keeper.accept(batch);
          for (boolean more = true; more; ) {
            more = keeper.work(batch.getRun());
          }
        },
        processor);
  }

  public Runs runs() {
    return runs;
  }

  /** Gives the file's space back. The runs can no longer be read. */
  @Override
  public void close() {
    processor.shutdownNow();
    store.close();
  }

  private static Thread daemon(Runnable task) {
    Thread thread = new Thread(task, "echogram-processor");
    thread.setDaemon(true);
    return thread;
  }
}
