package io.echogram.cli.load;

import io.echogram.ingest.publish.Publisher;
import io.echogram.ingest.record.Outlet;
import io.echogram.schemas.avro.EventBatch;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;

/**
 * Sends a new run's batches on a thread of its own, so that reading need not wait for a broker to
 * start.
 */
public final class EarlyOutlet implements Outlet {
  /** Some 30 MB. */
  private static final int MOST_HELD = 64;

  private final int partitions;
  private final Semaphore room = new Semaphore(MOST_HELD);
  private final ExecutorService sender = Executors.newSingleThreadExecutor();

  /** Completes when all batches so far are sent. */
  private CompletableFuture<Publisher> sent;

  public EarlyOutlet(CompletableFuture<Publisher> publisher, int partitions) {
    sent = publisher;
    this.partitions = partitions;
  }

  @Override
  public int partitions() {
    return partitions;
  }

  @Override
  public History history() {
    return History.NONE;
  }

  @Override
  public void send(List<EventBatch> batches) {
    if (sent.isCompletedExceptionally()) {
      drain();
    }
    room.acquireUninterruptibly();
    sent =
        sent.thenApplyAsync(
                ready -> {
                  ready.send(batches);
                  return ready;
                },
                sender)
            .whenComplete((ready, failure) -> room.release());
  }

  /** Waits until all is sent. Nothing can be sent afterwards. */
  public Publisher drain() {
    try {
      return sent.join();
    } finally {
      sender.shutdown();
    }
  }
}
