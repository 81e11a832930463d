package io.echogram.cli.bench;

import io.echogram.cli.Replay;
import io.echogram.ingest.record.BatchSink;
import io.echogram.schemas.avro.EventBatch;
import io.echogram.schemas.wire.AvroCodec;
import io.echogram.schemas.wire.Topics;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.ByteArraySerializer;

/** Kafka moving the halo trace's batches from a producer to a consumer, with no processing. */
final class KafkaFloor implements BatchSink {
  private final AvroCodec<EventBatch> codec = Replay.CLUSTER.codec(EventBatch::new, "");
  private final List<byte[]> batches = new ArrayList<>();

  KafkaFloor() {
    Replay.trace(Traces.HALO).read("floor", this);
  }

  double seconds(String kafka, String topic) throws ExecutionException, InterruptedException {
    Map<String, Object> config =
        Map.of(
            "bootstrap.servers",
            kafka,
            "max.request.size",
            Topics.LARGEST_RECORD_BYTES,
            "auto.offset.reset",
            "earliest");
    try (Admin admin = Admin.create(config);
        var producer =
            new KafkaProducer<>(config, new ByteArraySerializer(), new ByteArraySerializer());
        var consumer =
            new KafkaConsumer<>(config, new ByteArrayDeserializer(), new ByteArrayDeserializer())) {
      Map<String, String> large =
          Map.of("max.message.bytes", Integer.toString(Topics.LARGEST_RECORD_BYTES));
      admin.createTopics(List.of(new NewTopic(topic, 1, (short) 1).configs(large))).all().get();
      consumer.assign(List.of(new TopicPartition(topic, 0)));
      producer.partitionsFor(topic);
      long start = System.nanoTime();
      for (byte[] batch : batches) {
        var unused = producer.send(new ProducerRecord<>(topic, batch));
      }
      for (int received = 0; received < batches.size(); ) {
        received += consumer.poll(Duration.ofSeconds(1)).count();
      }
      return (System.nanoTime() - start) / 1e9;
    }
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
  public void send(List<EventBatch> stretch) {
    batches.add(codec.encode(stretch.get(0)));
  }
}
