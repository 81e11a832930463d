package io.echogram.processor.file;

import io.echogram.analysis.run.RunView;
import io.echogram.processor.core.Orders;
import io.echogram.processor.core.Output;
import io.echogram.processor.core.RunKeeper;
import io.echogram.processor.core.Trimmer;
import io.echogram.processor.core.Upkeep;
import io.echogram.processor.store.Changes;
import io.echogram.processor.store.Runs;
import io.echogram.processor.store.StoredRun;
import io.echogram.schemas.BadInputException;
import io.echogram.schemas.avro.Action;
import io.echogram.schemas.avro.EventBatch;
import io.echogram.schemas.avro.RunState;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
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
  private final Upkeep upkeep;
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
    upkeep = new Upkeep(store, store::write, Output.NONE);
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

  /** Does once what a server does every few seconds for a long run. */
  public void trim(String run, long keepBytes) {
    new Trimmer(
            runs,
            keepBytes,
            (same, orders) ->
                orders
                    .values()
                    .forEach(
                        order -> inTurn(() -> upkeep.trim(run, order, System.currentTimeMillis()))))
        .look();
    inTurn(() -> upkeep.tidy(run, System.currentTimeMillis(), 0));
  }

  /** Writes all that it has to a file, for {@link #load}. */
  public void save(Path file) throws IOException {
    StoreFile.write(store, file);
  }

  /** Gives the run that has been saved in a file. One that was still running is ended as it is. */
  public static RunView load(Path file) {
    FileHost host = new FileHost();
    Changes changes = new Changes(host.store);
    try {
      StoreFile.read(
          file,
          (key, value) -> {
            changes.put(key, value);
            host.store.write(changes);
          });
    } catch (IOException e) {
      throw new BadInputException(
          file + " cannot be read: " + Objects.requireNonNullElse(e.getMessage(), "it is cut off"),
          e);
    }
    RunState state =
        StoredRun.all(host.store).stream()
            .findFirst()
            .orElseThrow(() -> new BadInputException(file + " holds no run"));
    EventBatch end = Orders.of(state.getRun(), Action.FINISH);
    end.setAbandon(true);
    host.submit(end).join();
    return host.runs.open(state.getRun());
  }

  private void inTurn(Runnable step) {
    CompletableFuture.runAsync(step, processor).join();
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
