package io.echogram.cli.faults;

import io.echogram.cli.Echogram;
import io.echogram.schemas.avro.MessageBatch;
import io.echogram.schemas.wire.AvroCodec;
import io.echogram.schemas.wire.Cluster;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.StringDeserializer;

/** Reads topics as a user's consumer would. */
public final class Topic {
  private Topic() {}

  /** All that is committed, once the transactions that are open now have ended. */
  public static List<ConsumerRecord<String, byte[]>> read(Cluster cluster, String topic) {
    try (KafkaConsumer<String, byte[]> committed = consumer(cluster, "read_committed");
        KafkaConsumer<String, byte[]> any = consumer(cluster, "read_uncommitted")) {
      committed.assign(
          committed.partitionsFor(topic).stream()
              .map(part -> new TopicPartition(topic, part.partition()))
              .toList());
      Map<TopicPartition, Long> ends = any.endOffsets(committed.assignment());
      List<ConsumerRecord<String, byte[]>> records = new ArrayList<>();
      Echogram.await(
          "the end of " + topic,
          () -> {
            committed.poll(Duration.ofMillis(100)).forEach(records::add);
            return ends.keySet().stream().allMatch(at -> committed.position(at) >= ends.get(at));
          });
      return records;
    }
  }

  /** How many of a run's messages were published, repeats included. */
  static long publishedMessages(Cluster cluster, String run) {
    AvroCodec<MessageBatch> codec = cluster.codec(MessageBatch::new, "");
    return read(cluster, cluster.topics().messages()).stream()
        .filter(record -> record.key().startsWith(run + "/"))
        .mapToLong(record -> codec.decode(record.value()).getSender().size())
        .sum();
  }

  private static KafkaConsumer<String, byte[]> consumer(Cluster cluster, String isolation) {
    Map<String, Object> config =
        Map.of(
            "isolation.level",
            isolation,
            "auto.offset.reset",
            "earliest",
            "max.poll.records",
            100_000);
    return new KafkaConsumer<>(
        cluster.config(config), new StringDeserializer(), new ByteArrayDeserializer());
  }
}
