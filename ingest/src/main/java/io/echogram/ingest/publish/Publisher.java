package io.echogram.ingest.publish;

import io.echogram.ingest.record.BatchSink;
import io.echogram.ingest.record.BatchSink.Checkpoint;
import io.echogram.ingest.record.BatchSink.History;
import io.echogram.ingest.record.NameTakenException;
import io.echogram.schemas.BadInputException;
import io.echogram.schemas.Digest;
import io.echogram.schemas.Source;
import io.echogram.schemas.avro.Action;
import io.echogram.schemas.avro.EventBatch;
import io.echogram.schemas.avro.Phase;
import io.echogram.schemas.avro.RunStatus;
import io.echogram.schemas.wire.AvroCodec;
import io.echogram.schemas.wire.Cluster;
import io.echogram.schemas.wire.TopicSetup;
import io.echogram.schemas.wire.Topics;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.apache.kafka.common.serialization.StringSerializer;
import org.jspecify.annotations.Nullable;

/** Sends one source's batches to Kafka, and learns from the runs topic what becomes of them. */
public final class Publisher implements BatchSink, AutoCloseable {
  /** An unfinished run that has been silent for this long is taken to have lost its ingest. */
  private static final long QUIET_MILLIS = 1000;

  /** Room for the widest row, with much to spare. */
  private static final int BYTES_PER_ROW = 256;

  /**
   * With more, a server's several partitions get their first batches late, and outgrow its caches.
   */
  private static final int MOST_ROWS = 1 << 15;

  private static final long SILENCE_MILLIS = 3000;
  private static final long PATIENCE_MILLIS = 20_000;

  private final Cluster cluster;
  private final String run;
  private final Source source;
  private final long attempt = ThreadLocalRandom.current().nextLong(1, 1L << 53);
  private final RunStatusReader reports;
  private final RejectedBatches rejected;
  private final KafkaProducer<String, byte[]> producer;
  private final AvroCodec<EventBatch> batches;
  private final AvroCodec<RunStatus> statuses;
  private final int partitions;
  private final History history;
  private final SendWindow window;
  private volatile @Nullable Exception failure;
  private boolean claimed;
  private long checkedMillis;
  private long finalPosition = -1;
  private long finalDigest;
  private long finalClaim = -1;

  public Publisher(Cluster cluster, String run) {
    this(cluster, run, Source.ONLY);
  }

  public Publisher(Cluster cluster, String run, Source source) {
    this.source = source;
    this.cluster = cluster;
    this.run = run;
    batches = cluster.codec(EventBatch::new, cluster.topics().events());
    statuses = cluster.codec(RunStatus::new, cluster.topics().runs());
    rejected = new RejectedBatches(cluster);
    reports = new RunStatusReader(cluster, run, source);
    try {
      int found = reports.partitions();
      partitions = found > 0 ? found : createTopics(cluster);
      awaitQuiet(reports, describe(run, source), partitions);
      history = reports.fullHistory(partitions);
      checkVersion();
      reports.startRace();
      window = new SendWindow(reports.reports());
      Map<String, Object> config =
          Map.of(
              "max.request.size",
              cluster.largestRecord(),
              // A stretch's batches then share a request.
              "linger.ms",
              2,
              "compression.type",
              "lz4",
              "batch.size",
              cluster.producerBatch(),
              "send.buffer.bytes",
              -1,
              "delivery.timeout.ms",
              deliveryMillis(cluster));
      producer =
          new KafkaProducer<>(
              cluster.config(config), new StringSerializer(), new ByteArraySerializer());
    } catch (RuntimeException e) {
      reports.close();
      throw e;
    }
  }

  @Override
  public int partitions() {
    return partitions;
  }

  @Override
  public int mostRows() {
    return Math.min(MOST_ROWS, cluster.largestRecord() / BYTES_PER_ROW);
  }

  @Override
  public History history() {
    return history;
  }

  @Override
  public void send(List<EventBatch> stretch) {
    EventBatch first = stretch.get(0);
    boolean last = first.getAction() == Action.FINISH;
    if (!claimed && !source.isOnly()) {
      join(first);
    }
    if (!claimed && history.checkpoints().isEmpty()) {
      reports.readUntil(await(claim(first)).offset() + 1);
      if (reports.firstClaimant() != attempt) {
        throw new BadInputException("another ingest has just started " + describe(run, source));
      }
    }
    claimed = true;
    awaitRoom();
    long bytes = 0;
    for (int partition = 0; partition < partitions; partition++) {
      EventBatch batch = stretch.get(partition);
      batch.setAttempt(attempt);
      batch.setSentMs(System.currentTimeMillis());
      byte[] value = batches.encode(batch);
      bytes += value.length;
      var unused =
          producer.send(
              new ProducerRecord<>(cluster.topics().events(), partition, run, value),
              (written, problem) -> {
                if (problem != null) {
                  failure = problem;
                } else if (last) {
                  rejected.watch(written);
                }
              });
    }
    window.sent(first.getToPosition(), bytes, System.currentTimeMillis());
    if (last) {
      producer.flush();
      checkDelivery();
      reports.catchUp();
      if (reports.wasWithdrawn()) {
        throw new BadInputException("the run '" + run + "' was deleted while it was being read");
      }
      finalClaim = await(claim(first)).offset();
      finalPosition = first.getToPosition();
      finalDigest = first.getToDigest();
    }
    if (last || System.currentTimeMillis() > checkedMillis + 1000) {
      checkedMillis = System.currentTimeMillis();
      listen(Duration.ZERO);
    }
  }

  private void awaitRoom() {
    while (window.isFull(System.currentTimeMillis()) && !reports.wasWithdrawn()) {
      listen(Duration.ofMillis(100));
    }
  }

  private void listen(Duration wait) {
    checkDelivery();
    reports.poll(wait);
    checkRefusal();
    window.heard(
        reports.history(partitions).position(), reports.reports(), System.currentTimeMillis());
  }

  @Override
  public boolean isFinished() {
    return finalPosition >= 0;
  }

  /**
   * Waits until the finished run's results are complete, and gives its number of messages.
   *
   * @param stalled told once if no processor has shown any sign for some seconds, or other sources
   *     have yet to end
   */
  public long awaitResults(Runnable stalled) {
    long since = System.currentTimeMillis();
    long looked = since;
    boolean told = false;
    reports.readUntil(finalClaim + 1);
    while (true) {
      checkRefusal();
      List<RunStatus> all = reports.runStatuses(partitions);
      boolean taken =
          reports.statuses(partitions).stream().filter(this::hasEverything).count() == partitions;
      if (taken
          && all.stream().filter(each -> each.getPhase() == Phase.DONE).count() == partitions) {
        return all.stream().mapToLong(RunStatus::getMessages).sum();
      }
      if (all.isEmpty() && !reports.isClaimed()) {
        throw new BadInputException("the run '" + run + "' was deleted before its results came");
      }
      reports.poll(Duration.ofMillis(200));
      long now = System.currentTimeMillis();
      if (now > Math.max(looked, reports.changedMillis()) + SILENCE_MILLIS) {
        looked = now;
        checkRejected();
      }
      if (!told && now > Math.max(since, reports.changedMillis()) + 10_000) {
        told = true;
        stalled.run();
      }
    }
  }

  @Override
  public void close() {
    reports.close();
    producer.close(Duration.ofSeconds(2));
  }

  private void checkVersion() {
    List<Checkpoint> known = history.checkpoints();
    // The digest of a whole run of several sources is a sum, which has no version.
    if (!(source.isOnly() && reports.hasSeveralSources())
        && known.stream()
            .anyMatch(each -> each.position() > 0 && !Digest.isCurrent(each.digest()))) {
      throw NameTakenException.byAnotherRelease(run, known.stream().allMatch(Checkpoint::last));
    }
  }

  private boolean hasEverything(RunStatus status) {
    return status.getPhase() != Phase.RUNNING
        && status.getPosition() == finalPosition
        && status.getDigest() == finalDigest;
  }

  /** Says what this ingest has sent, for the next one to read even if no processor is running. */
  private Future<RecordMetadata> claim(EventBatch batch) {
    Phase phase = batch.getAction() == Action.FINISH ? Phase.FINISHING : Phase.RUNNING;
    RunStatus claim =
        new RunStatus(run, -1, phase, attempt, batch.getToPosition(), batch.getToDigest(), 0L);
    return say(reports.key(Topics.claimKey(run)), claim);
  }

  /**
   * The claim on a run of many sources holds what they must agree on. The first to come makes it.
   */
  private void join(EventBatch batch) {
    long terms = batch.getFingerprint() * 31 + batch.getWindowNs();
    RunStatus claim = reports.runClaim();
    if (claim == null && reports.runStatuses(partitions).isEmpty()) {
      await(
          say(
              Topics.claimKey(run),
              new RunStatus(run, -1, Phase.RUNNING, attempt, (long) source.count(), terms, 0L)));
    } else if (claim == null
        || claim.getPosition() != source.count()
        || claim.getDigest() != terms
        || (history.checkpoints().isEmpty()
            && reports.runStatuses(partitions).stream()
                .anyMatch(each -> each.getPhase() != Phase.RUNNING))) {
      throw new NameTakenException(run);
    }
  }

  private Future<RecordMetadata> say(String key, RunStatus status) {
    return producer.send(
        new ProducerRecord<>(cluster.topics().runs(), 0, key, statuses.encode(status)));
  }

  private static String describe(String run, Source source) {
    return (source.isOnly() ? "" : "the source " + source.id() + " of ") + "the run '" + run + "'";
  }

  private RecordMetadata await(Future<RecordMetadata> sending) {
    try {
      return sending.get();
    } catch (ExecutionException e) {
      throw undelivered(e.getCause() == null ? e : e.getCause());
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw undelivered(e);
    }
  }

  private void checkDelivery() {
    Exception problem = failure;
    if (problem != null) {
      throw undelivered(problem);
    }
  }

  private KafkaException undelivered(Throwable cause) {
    return new KafkaException(
        "Kafka at "
            + cluster
            + " did not take the trace ("
            + cause.getMessage()
            + "): repeat the command to resume the run");
  }

  private void checkRejected() {
    Optional<String> reason = rejected.reason();
    if (reason.isPresent()) {
      throw new BadInputException(
          "the processor could not read the run '" + run + "': " + reason.get());
    }
  }

  private void checkRefusal() {
    if (reports.refused(attempt)) {
      throw reports.runStatuses(partitions).size() < partitions
              || (reports.statuses(partitions).isEmpty() && !history.checkpoints().isEmpty())
          ? new BadInputException("the run '" + run + "' was deleted while it was being read")
          : new NameTakenException(run);
    }
  }

  /** Kafka demands room for a whole request. */
  private static int deliveryMillis(Cluster cluster) {
    long request =
        Stream.of("request.timeout.ms", "linger.ms")
            .map(name -> cluster.settings().getOrDefault(name, ""))
            .filter(value -> value.matches("\\d{1,10}"))
            .mapToLong(Long::parseLong)
            .sum();
    return (int) Math.min(Integer.MAX_VALUE, request + 60_000);
  }

  private static int createTopics(Cluster cluster) {
    try (Admin admin = Admin.create(cluster.config(Map.of()))) {
      return TopicSetup.ensure(admin, cluster, TopicSetup.DEFAULT_PARTITIONS, -1).partitions();
    }
  }

  /** Keeps away from a run that another ingest is still writing. */
  private static void awaitQuiet(RunStatusReader reports, String what, int partitions) {
    reports.catchUp();
    long deadline = System.currentTimeMillis() + PATIENCE_MILLIS;
    long seen = reports.changedMillis();
    long quietFrom = Math.min(seen, System.currentTimeMillis());
    for (History history = reports.history(partitions); ; history = reports.history(partitions)) {
      long now = System.currentTimeMillis();
      if (reports.changedMillis() != seen) {
        seen = reports.changedMillis();
        quietFrom = now;
      }
      if (history.checkpoints().isEmpty()
          || history.checkpoints().stream().anyMatch(Checkpoint::last)
          || now > quietFrom + QUIET_MILLIS) {
        return;
      }
      if (now > deadline) {
        throw new BadInputException(
            what
                + " is still being written: choose another name with --run, or try again when it is"
                + " quiet");
      }
      reports.poll(Duration.ofMillis(100));
    }
  }
}
