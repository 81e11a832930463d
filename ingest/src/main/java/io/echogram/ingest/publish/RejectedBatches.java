package io.echogram.ingest.publish;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.echogram.schemas.wire.Cluster;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.StringDeserializer;

/**
 * Looks for an ingest's last batches on the rejected topic. A processor that cannot read them, as
 * with another schema registry, cannot tell whose they are, and so answers nowhere else.
 */
final class RejectedBatches {
  private final Cluster cluster;
  private final Set<String> origins = ConcurrentHashMap.newKeySet();
  private long read;

  RejectedBatches(Cluster cluster) {
    this.cluster = cluster;
  }

  void watch(RecordMetadata batch) {
    origins.add(batch.partition() + "@" + batch.offset());
  }

  /** Why a processor has set one of them aside, if it has. */
  Optional<String> reason() {
    TopicPartition topic = new TopicPartition(cluster.topics().rejected(), 0);
    Map<String, Object> config = Map.of("auto.offset.reset", "earliest", "fetch.max.wait.ms", 20);
    KafkaConsumer<String, byte[]> consumer =
        new KafkaConsumer<>(
            cluster.config(config), new StringDeserializer(), new ByteArrayDeserializer());
    try {
      consumer.assign(List.of(topic));
      consumer.seek(topic, read);
      long end = consumer.endOffsets(List.of(topic)).getOrDefault(topic, 0L);
      for (; read < end; read = consumer.position(topic)) {
        for (ConsumerRecord<String, byte[]> record : consumer.poll(Duration.ofMillis(100))) {
          Header reason = record.headers().lastHeader("reason");
          if (reason != null && record.key() != null && origins.contains(record.key())) {
            return Optional.of(new String(reason.value(), UTF_8));
          }
        }
      }
      return Optional.empty();
    } finally {
      consumer.close(CloseOptions.timeout(Duration.ZERO));
    }
  }
}
