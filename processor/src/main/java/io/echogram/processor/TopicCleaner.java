package io.echogram.processor;

import io.echogram.processor.core.Orders;
import io.echogram.processor.core.Trim;
import io.echogram.processor.topology.RunTopology;
import io.echogram.schemas.avro.Action;
import io.echogram.schemas.avro.EventBatch;
import io.echogram.schemas.avro.RunState;
import io.echogram.schemas.wire.Cluster;
import io.echogram.schemas.wire.TopicSetup;
import io.echogram.schemas.wire.Topics;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.AlterConfigOp;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.config.TopicConfig;
import org.apache.kafka.common.header.internals.RecordHeader;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.apache.kafka.common.serialization.StringSerializer;
import org.jspecify.annotations.Nullable;

/** What the {@link Housekeeper} does to the topics. */
final class TopicCleaner {
  /** No record with a value has this key: theirs hold a slash, or begin with a control byte. */
  private static final String NO_KEY = "deleted";

  private static final String SHORT_SEGMENT_MS = "3000";

  private final Cluster cluster;
  private final Topics topics;
  private final Admin admin;
  private final int partitions;
  private Map<TopicPartition, Long> trimmed = Map.of();

  TopicCleaner(Cluster cluster, Admin admin, int partitions) {
    this.cluster = cluster;
    this.topics = cluster.topics();
    this.admin = admin;
    this.partitions = partitions;
  }

  /** Tells every partition to delete a run, and gives the offsets of the orders. */
  Map<TopicPartition, Long> orderDeletion(String run)
      throws ExecutionException, InterruptedException {
    return send(Orders.of(run, Action.DELETE));
  }

  /** Likewise, to end a run as it is. A partition that has none of it yet must learn what it is. */
  Map<TopicPartition, Long> orderEnd(RunState run) throws ExecutionException, InterruptedException {
    EventBatch order = Orders.of(run.getRun(), Action.FINISH);
    order.setAbandon(true);
    order.setSource(run.getSource());
    order.setSources(run.getExpectedSources());
    order.setWindowNs(run.getWindowNs());
    return send(order);
  }

  /** Likewise, to change its labels. */
  Map<TopicPartition, Long> orderLabels(String run, Map<String, String> changes)
      throws ExecutionException, InterruptedException {
    return send(Orders.labels(run, changes));
  }

  /** Gives some partitions their orders to trim a run. */
  Map<TopicPartition, Long> orderTrim(String run, Map<Integer, Trim> orders)
      throws ExecutionException, InterruptedException {

    List<ProducerRecord<String, byte[]>> records = new ArrayList<>();
    orders.forEach(
        (partition, order) ->
            records.add(
                new ProducerRecord<>(
                    topics.events(),
                    partition,
                    run,
                    null,
                    List.of(new RecordHeader(Trim.HEADER, order.encode())))));
    return send(records);
  }

  /**
   * Has the topics that hold detail begin a new segment often, since Kafka frees only closed ones.
   */
  void shortenSegments() throws ExecutionException, InterruptedException {
    Map<ConfigResource, Collection<AlterConfigOp>> changes = new HashMap<>();
    for (String topic : List.of(topics.events(), topics.messages(), TopicSetup.changelog(topics))) {
      changes.put(
          new ConfigResource(ConfigResource.Type.TOPIC, topic),
          List.of(
              new AlterConfigOp(
                  new ConfigEntry(TopicConfig.SEGMENT_MS_CONFIG, SHORT_SEGMENT_MS),
                  AlterConfigOp.OpType.SET)));
    }
    if (!cluster.topicSettings().containsKey(TopicConfig.SEGMENT_MS_CONFIG)) {
      admin.incrementalAlterConfigs(changes).all().get();
    }
  }

  /** Tells the input stage to forget a run. */
  Map<TopicPartition, Long> orderForgetting(String run)
      throws ExecutionException, InterruptedException {
    ProducerRecord<String, byte[]> order =
        new ProducerRecord<>(topics.input(), 0, run, new byte[0]);
    order.headers().add(RunTopology.DELETION, new byte[0]);
    return send(List.of(order));
  }

  private Map<TopicPartition, Long> send(EventBatch order)
      throws ExecutionException, InterruptedException {
    return sendToAll(
        List.of(topics.events()),
        order.getRun(),
        cluster.codec(EventBatch::new, topics.events()).encode(order));
  }

  /** Whether the records at these offsets are processed, and all that they caused is committed. */
  boolean hasCommitted(Map<TopicPartition, Long> offsets)
      throws ExecutionException, InterruptedException {
    Map<TopicPartition, Long> committed = committed();
    return offsets.entrySet().stream()
        .allMatch(each -> committed.getOrDefault(each.getKey(), 0L) > each.getValue());
  }

  /** Drops the events whose results are committed. From then on the changelog is the truth. */
  void trimEvents() throws ExecutionException, InterruptedException {
    Map<TopicPartition, Long> committed = committed();
    if (!committed.equals(trimmed)) {
      Map<TopicPartition, RecordsToDelete> done = new HashMap<>();
      committed.forEach((part, offset) -> done.put(part, RecordsToDelete.beforeOffset(offset)));
      admin.deleteRecords(done).all().get();
      trimmed = committed;
    }
  }

  /** How old a segment must be for the next record to begin a new one. */
  Duration segmentAge() throws ExecutionException, InterruptedException {
    ConfigResource topic = new ConfigResource(ConfigResource.Type.TOPIC, topics.messages());
    return admin.describeConfigs(List.of(topic)).all().get().values().stream()
        .map(config -> config.get(TopicConfig.SEGMENT_MS_CONFIG).value())
        .map(millis -> Duration.ofMillis(Long.parseLong(millis)))
        .findFirst()
        .orElseThrow();
  }

  /**
   * Kafka compacts nothing in the segment that it is writing, and begins another only when a record
   * comes. On a quiet server a deletion would thus never take effect without one more tombstone.
   */
  void rollSegments() throws ExecutionException, InterruptedException {
    sendToAll(
        List.of(topics.messages(), topics.windows(), TopicSetup.changelog(topics)), NO_KEY, null);
  }

  private Map<TopicPartition, Long> committed() throws ExecutionException, InterruptedException {
    Map<TopicPartition, Long> committed = new HashMap<>();
    admin
        .listConsumerGroupOffsets(topics.prefix())
        .partitionsToOffsetAndMetadata()
        .get()
        .forEach(
            (part, at) -> {
              if (at != null && List.of(topics.events(), topics.input()).contains(part.topic())) {
                committed.put(part, at.offset());
              }
            });
    return committed;
  }

  private Map<TopicPartition, Long> sendToAll(
      List<String> names, String key, byte @Nullable [] value)
      throws ExecutionException, InterruptedException {
    List<ProducerRecord<String, byte[]>> records = new ArrayList<>();
    for (String topic : names) {
      for (int partition = 0; partition < partitions; partition++) {
        records.add(new ProducerRecord<>(topic, partition, key, value));
      }
    }
    return send(records);
  }

  private Map<TopicPartition, Long> send(List<ProducerRecord<String, byte[]>> records)
      throws ExecutionException, InterruptedException {
    try (KafkaProducer<String, byte[]> producer =
        new KafkaProducer<>(
            cluster.config(Map.of()), new StringSerializer(), new ByteArraySerializer())) {
      List<Future<RecordMetadata>> sent = records.stream().map(producer::send).toList();
      Map<TopicPartition, Long> offsets = new HashMap<>();
      for (Future<RecordMetadata> each : sent) {
        RecordMetadata at = each.get();
        offsets.put(new TopicPartition(at.topic(), at.partition()), at.offset());
      }
      return offsets;
    }
  }
}
