package io.echogram.processor;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import io.echogram.processor.core.Trim;
import io.echogram.processor.core.Trimmer;
import io.echogram.processor.store.Partition;
import io.echogram.processor.store.Runs;
import io.echogram.processor.store.StoredRun;
import io.echogram.processor.store.UnavailableException;
import io.echogram.processor.topology.RunStores;
import io.echogram.schemas.avro.RunState;
import io.echogram.schemas.wire.Cluster;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.locks.LockSupport;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.streams.KafkaStreams;
import org.apache.kafka.streams.errors.InvalidStateStoreException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Deletes and finishes runs, and does the chores beside the topology that give space back. */
@SuppressWarnings("FutureReturnValueIgnored") // A chore logs its failure, and is tried again.
final class Housekeeper implements AutoCloseable {
  private interface Chore {
    void run() throws ExecutionException, InterruptedException;
  }

  private static final Logger LOG = LoggerFactory.getLogger(Housekeeper.class);
  private static final Duration PATIENCE = Duration.ofSeconds(60);

  /** For clocks that differ a little between the instances. */
  private static final Duration SEGMENT_MARGIN = Duration.ofSeconds(2);

  private static final int REST_PER_TRIMMING = 10;

  private final Placement placement;
  private final Runs runs;
  private final TopicCleaner topics;
  private final OrphanedTransactions orphans;
  private final @Nullable Duration retention;
  private final long keepBytes;
  private final Trimmer trimmer;
  private final ScheduledThreadPoolExecutor threads =
      new ScheduledThreadPoolExecutor(
          4, Housekeeper::daemon, new ThreadPoolExecutor.DiscardPolicy());

  Housekeeper(
      Cluster cluster, Admin admin, Placement placement, Runs runs, PipelineSettings settings) {
    this.runs = runs;
    this.placement = placement;
    retention = settings.retention();
    keepBytes = settings.keepBytes();
    trimmer = new Trimmer(runs, keepBytes, this::trim);
    topics = new TopicCleaner(cluster, admin, placement.installation().partitions());
    orphans = new OrphanedTransactions(admin, cluster.topics().prefix());
  }

  /** What concerns the whole installation falls to the instance that has partition 0. */
  void start(RunStores stores) {
    every(2, stores::compactAfterDeletions);
    threads.execute(() -> attempt(() -> onlyIf(keepBytes > 0, topics::shortenSegments)));
    every(2, () -> onlyIf(placement.isHere(0), this::trim));
    every(keepBytes > 0 ? 2 : 5, () -> onlyIf(placement.isHere(0), topics::trimEvents));
    every(5, () -> onlyIf(placement.isHere(0), this::expire));
    every(2, () -> onlyIf(isRebalancing(), orphans::abort));
    every(5, () -> onlyIf(isRebalancing(), placement.lostCommits()::look));
  }

  /**
   * Returns when the deletion is committed, so that the next ingest finds the name free, and no
   * store has any of the run.
   */
  void delete(String run) {
    runs.delete(run, () -> remove(run));
  }

  private void remove(String run) {
    long deadline = System.nanoTime() + PATIENCE.toNanos();
    order(
        "deletion",
        () -> {
          // First, or what that stage still sends would begin the run again.
          await(topics.orderForgetting(run), run, deadline);
          Map<TopicPartition, Long> orders = topics.orderDeletion(run);
          try {
            await(orders, run, deadline);
          } finally {
            threads.execute(() -> attempt(this::planRoll));
          }
        });
  }

  /** Returns when every partition has ended the run. */
  void finish(RunState run) {
    order(
        "end",
        () -> await(topics.orderEnd(run), run.getRun(), System.nanoTime() + PATIENCE.toNanos()));
  }

  /** Returns when every partition has the new labels. */
  void label(String run, Map<String, String> changes) {
    order(
        "labels",
        () -> await(topics.orderLabels(run, changes), run, System.nanoTime() + PATIENCE.toNanos()));
  }

  /** A look reads the entry of every page that is kept, so with many it is taken less often. */
  private void trim() {
    ThreadMXBean clock = ManagementFactory.getThreadMXBean();
    long before = clock.getCurrentThreadCpuTime();
    trimmer.look();
    LockSupport.parkNanos(REST_PER_TRIMMING * (clock.getCurrentThreadCpuTime() - before));
  }

  private void trim(String run, Map<Integer, Trim> orders) {
    order(
        "trimming",
        () -> await(topics.orderTrim(run, orders), run, System.nanoTime() + PATIENCE.toNanos()));
  }

  private void await(Map<TopicPartition, Long> orders, String run, long deadline)
      throws ExecutionException, InterruptedException {
    while (!topics.hasCommitted(orders) || isBeingDeleted(run)) {
      if (System.nanoTime() > deadline) {
        throw new UnavailableException("it is ordered, but not done yet");
      }
      LockSupport.parkNanos(MILLISECONDS.toNanos(50));
    }
  }

  private static void order(String what, Chore chore) {
    try {
      chore.run();
    } catch (ExecutionException e) {
      throw new UnavailableException(
          "Kafka did not confirm the run's " + what + ": " + e.getMessage());
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new UnavailableException("the server is stopping");
    }
  }

  @Override
  public void close() {
    threads.shutdownNow();
  }

  private boolean isRebalancing() {
    return placement.streams().state() == KafkaStreams.State.REBALANCING;
  }

  private boolean isBeingDeleted(String run) {
    try {
      return placement.all().stream()
          .anyMatch(
              store -> new StoredRun(store, run).state().filter(RunState::getDeleting).isPresent());
    } catch (UnavailableException | InvalidStateStoreException e) {
      return true;
    }
  }

  private void planRoll() throws ExecutionException, InterruptedException {
    long delay = topics.segmentAge().plus(SEGMENT_MARGIN).toMillis();
    threads.schedule(() -> attempt(topics::rollSegments), delay, MILLISECONDS);
  }

  /** Looks again after each deletion, since another run may have been resumed meanwhile. */
  private void expire() {
    for (Optional<String> run = expired(); run.isPresent(); run = expired()) {
      LOG.info("deleting the run '{}', which is past its retention time", run.get());
      delete(run.get());
    }
  }

  private Optional<String> expired() {
    if (retention == null) {
      return Optional.empty();
    }
    Map<String, Long> updated = new HashMap<>();
    for (Partition store : placement.all()) {
      for (RunState state : StoredRun.all(store)) {
        updated.merge(state.getRun(), state.getUpdatedMs(), Math::max);
      }
    }
    long oldest = System.currentTimeMillis() - retention.toMillis();
    updated.values().removeIf(millis -> millis >= oldest);
    return updated.keySet().stream().findFirst();
  }

  private void every(int seconds, Chore chore) {
    threads.scheduleWithFixedDelay(() -> attempt(chore), seconds, seconds, SECONDS);
  }

  private static void onlyIf(boolean due, Chore chore)
      throws ExecutionException, InterruptedException {
    if (due) {
      chore.run();
    }
  }

  private static void attempt(Chore chore) {
    try {
      chore.run();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    } catch (UnavailableException | InvalidStateStoreException e) {
      LOG.debug("a chore waits for a rebalance", e);
    } catch (ExecutionException | RuntimeException e) {
      LOG.warn("a chore failed", e);
    }
  }

  private static Thread daemon(Runnable task) {
    Thread thread = new Thread(task, "echogram-housekeeper");
    thread.setDaemon(true);
    return thread;
  }
}
