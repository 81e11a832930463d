package io.echogram.ingest.publish;

import io.echogram.ingest.record.BatchSink.Checkpoint;
import io.echogram.ingest.record.BatchSink.History;
import io.echogram.schemas.Source;
import io.echogram.schemas.avro.Phase;
import io.echogram.schemas.avro.RunStatus;
import io.echogram.schemas.wire.AvroCodec;
import io.echogram.schemas.wire.Cluster;
import io.echogram.schemas.wire.TopicSetup;
import io.echogram.schemas.wire.Topics;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.jspecify.annotations.Nullable;

/**
 * What the runs topic says of one run and one of its sources: how far they have come, and who else
 * is writing to it.
 */
final class RunStatusReader implements AutoCloseable {
  /** The end of a key that only a processor writes. */
  private static final Pattern STATUS_KEY = Pattern.compile("/\\d+$");

  private final Cluster cluster;
  private final String run;
  private final Source source;
  private final Set<Long> refusals = new HashSet<>();
  private final AvroCodec<RunStatus> codec;
  private final KafkaConsumer<String, byte[]> consumer;
  private final TopicPartition topic;
  private final Map<String, RunStatus> latest = new HashMap<>();
  private long changedMillis;
  private long firstClaimant;
  private boolean withdrawn;
  private long reports;

  RunStatusReader(Cluster cluster, String run, Source source) {
    this.source = source;
    this.cluster = cluster;
    this.run = run;
    topic = new TopicPartition(cluster.topics().runs(), 0);
    codec = cluster.codec(RunStatus::new, topic.topic());
    // Uncommitted statuses are true as well: what a crash undoes is processed again to the same
    // end. Waiting for commits would let one dead processor hold up every ingest.
    Map<String, Object> config =
        Map.of(
            "allow.auto.create.topics",
            false,
            "auto.offset.reset",
            "earliest",
            "fetch.max.wait.ms",
            100);
    consumer =
        new KafkaConsumer<>(
            cluster.config(config), new StringDeserializer(), new ByteArrayDeserializer());
  }

  /** The partitions of the events topic; 0 if the topics do not exist yet. */
  int partitions() {
    Duration patience = TopicSetup.patience(cluster);
    try {
      return consumer.partitionsFor(topic.topic(), patience).isEmpty()
          ? 0
          : consumer.partitionsFor(cluster.topics().events(), patience).size();
    } catch (TimeoutException e) {
      throw new KafkaException(TopicSetup.unreachable(cluster));
    }
  }

  /** Reads all that has been written so far. */
  void catchUp() {
    if (consumer.assignment().isEmpty()) {
      consumer.assign(List.of(topic));
    }
    readUntil(consumer.endOffsets(List.of(topic)).getOrDefault(topic, 0L));
  }

  void readUntil(long offset) {
    while (consumer.position(topic) < offset) {
      poll(Duration.ofMillis(5));
    }
  }

  void poll(Duration wait) {
    for (ConsumerRecord<String, byte[]> record : consumer.poll(wait)) {
      String key = record.key();
      reports += key != null && STATUS_KEY.matcher(key).find() ? 1 : 0;
      if (key == null || key.lastIndexOf('/') != run.length() || !key.startsWith(run)) {
        continue;
      }
      boolean own = source.isOnly() || key.endsWith(key(""));
      changedMillis = Math.max(changedMillis, own ? record.timestamp() : 0);
      if (record.value() == null) {
        withdrawn |= latest.remove(key) != null;
        continue;
      }
      RunStatus status;
      try {
        status = codec.decode(record.value());
      } catch (KafkaException e) {
        throw e;
      } catch (RuntimeException foreign) {
        continue;
      }
      latest.put(key, status);
      if (status.getPhase() == Phase.REFUSED) {
        refusals.add(status.getAttempt());
      }
      if (own && firstClaimant == 0 && status.getPartition() < 0) {
        firstClaimant = status.getAttempt();
      }
    }
  }

  /** Forgets the claims read so far, so that {@link #firstClaimant} tells who came next. */
  void startRace() {
    withdrawn = false;
    firstClaimant = 0;
  }

  long firstClaimant() {
    return firstClaimant;
  }

  /** The wall time of the latest record about this source. */
  long changedMillis() {
    return changedMillis;
  }

  /** How many statuses of any run it has read. While that rises, a processor is at work. */
  long reports() {
    return reports;
  }

  /** Whether the run has been deleted since the race began. */
  boolean wasWithdrawn() {
    return withdrawn;
  }

  /** A deletion withdraws the claim. */
  boolean isClaimed() {
    return latest.containsKey(Topics.claimKey(run));
  }

  boolean hasSeveralSources() {
    String sourceClaims = Topics.ofSource(Topics.claimKey(run), "");
    String sourceStatuses = Topics.ofSource(Topics.statusKey(run, 0), "");
    return latest.keySet().stream()
        .anyMatch(key -> key.startsWith(sourceClaims) || key.startsWith(sourceStatuses));
  }

  boolean refused(long attempt) {
    return refusals.contains(attempt);
  }

  /** This source's key, given the run's. */
  String key(String ofRun) {
    return source.isOnly() ? ofRun : Topics.ofSource(ofRun, source.id());
  }

  /** What the first ingest has said of the run as a whole. */
  @Nullable RunStatus runClaim() {
    return latest.get(Topics.claimKey(run));
  }

  /** The source's, from the partitions that have reported. */
  List<RunStatus> statuses(int partitions) {
    return statuses(partitions, this::key);
  }

  /** Likewise, the run's. */
  List<RunStatus> runStatuses(int partitions) {
    return statuses(partitions, key -> key);
  }

  private List<RunStatus> statuses(int partitions, UnaryOperator<String> keys) {
    return IntStream.range(0, partitions)
        .mapToObj(partition -> latest.get(keys.apply(Topics.statusKey(run, partition))))
        .filter(Objects::nonNull)
        .toList();
  }

  /** What has been reported so far. */
  History history(int partitions) {
    return history(statuses(partitions), partitions);
  }

  /** That, and what an earlier ingest has sent and no processor has taken yet. */
  History fullHistory(int partitions) {
    List<RunStatus> reported = statuses(partitions);
    if (history(reported, partitions).checkpoints().isEmpty()
        || reported.stream().filter(s -> s.getPhase() != Phase.RUNNING).count() == partitions) {
      return history(reported, partitions);
    }
    // In this order, what is trimmed from the backlog meanwhile is among the reports.
    Backlog backlog = Backlog.read(cluster, run, source, partitions);
    catchUp();
    return history(backlog.after(statuses(partitions)), partitions);
  }

  private History history(List<RunStatus> statuses, int partitions) {
    long common =
        statuses.size() < partitions
            ? 0
            : statuses.stream().mapToLong(RunStatus::getPosition).min().orElse(0);
    RunStatus claim = latest.get(key(Topics.claimKey(run)));
    // A claim that lost a race may still stand, so the processor's word comes first.
    if (claim != null
        && statuses.stream().allMatch(status -> status.getAttempt() == claim.getAttempt())) {
      statuses = new ArrayList<>(statuses);
      statuses.add(claim);
    }
    return new History(
        statuses.stream()
            .map(s -> new Checkpoint(s.getPosition(), s.getDigest(), s.getPhase() != Phase.RUNNING))
            .toList(),
        common);
  }

  @Override
  public void close() {
    consumer.close(CloseOptions.timeout(Duration.ZERO));
  }
}
