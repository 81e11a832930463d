package io.echogram.ingest.publish;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.echogram.schemas.Source;
import io.echogram.schemas.avro.Action;
import io.echogram.schemas.avro.EventBatch;
import io.echogram.schemas.avro.Phase;
import io.echogram.schemas.avro.RunStatus;
import io.echogram.schemas.wire.AvroCodec;
import io.echogram.schemas.wire.Cluster;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;

/**
 * A run's batches that are still on the events topic. A processor that is down or behind has not
 * reported them, yet will take them first; so an ingest that resumes must go on from their end.
 */
final class Backlog {
  /** A batch without its events. */
  private record Step(long from, long fromDigest, boolean deletes, RunStatus after) {}

  private final List<Step> steps;

  private Backlog(List<Step> steps) {
    this.steps = steps;
  }

  static Backlog read(Cluster cluster, String run, Source source, int partitions) {
    String topic = cluster.topics().events();
    AvroCodec<EventBatch> codec = cluster.codec(EventBatch::new, topic);
    byte[] key = run.getBytes(UTF_8);
    List<Step> steps = new ArrayList<>();
    Map<String, Object> config = Map.of("auto.offset.reset", "earliest", "fetch.max.wait.ms", 20);
    try (KafkaConsumer<byte[], byte[]> consumer =
        new KafkaConsumer<>(
            cluster.config(config), new ByteArrayDeserializer(), new ByteArrayDeserializer())) {
      consumer.assign(
          IntStream.range(0, partitions).mapToObj(n -> new TopicPartition(topic, n)).toList());
      Map<TopicPartition, Long> ends = consumer.endOffsets(consumer.assignment());
      while (ends.entrySet().stream().anyMatch(e -> consumer.position(e.getKey()) < e.getValue())) {
        for (ConsumerRecord<byte[], byte[]> record : consumer.poll(Duration.ofMillis(100))) {
          if (Arrays.equals(record.key(), key) && record.value() != null) {
            note(record, source, codec, steps);
          }
        }
      }
    }
    return new Backlog(steps);
  }

  /** What the partitions will report when they have taken these batches. */
  List<RunStatus> after(List<RunStatus> reported) {
    Map<Integer, RunStatus> latest = new HashMap<>();
    reported.forEach(status -> latest.put(status.getPartition(), status));
    for (Step step : steps) {
      int partition = step.after().getPartition();
      RunStatus now = latest.get(partition);
      if (step.deletes()) {
        latest.remove(partition);
      } else if (now == null ? step.from() == 0 : follows(step, now)) {
        latest.put(partition, step.after());
      }
    }
    return List.copyOf(latest.values());
  }

  private static boolean follows(Step step, RunStatus now) {
    RunStatus after = step.after();
    return now.getPhase() == Phase.RUNNING
        && ((step.from() == now.getPosition() && step.fromDigest() == now.getDigest())
            || (after.getPosition() == now.getPosition() && after.getDigest() == now.getDigest()));
  }

  private static void note(
      ConsumerRecord<byte[], byte[]> record,
      Source source,
      AvroCodec<EventBatch> codec,
      List<Step> steps) {
    EventBatch batch;
    try {
      batch = codec.decode(record.value());
    } catch (KafkaException e) {
      throw e;
    } catch (RuntimeException e) {
      // The processor sets it aside, and counts it.
      return;
    }
    boolean deletes = batch.getAction() == Action.DELETE;
    if (batch.getOnlyLabels() || (!deletes && !batch.getSourceId().equals(source.id()))) {
      return;
    }
    RunStatus after =
        new RunStatus(
            batch.getRun(),
            record.partition(),
            batch.getAction() == Action.FINISH ? Phase.FINISHING : Phase.RUNNING,
            batch.getAttempt(),
            batch.getToPosition(),
            batch.getToDigest(),
            0L);
    steps.add(new Step(batch.getFromPosition(), batch.getFromDigest(), deletes, after));
  }
}
