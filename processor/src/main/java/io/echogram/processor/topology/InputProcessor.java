package io.echogram.processor.topology;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.echogram.schemas.BadInputException;
import io.echogram.schemas.avro.EventBatch;
import io.echogram.schemas.avro.InputBatch;
import java.time.Duration;
import java.util.List;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.utils.Bytes;
import org.apache.kafka.streams.processor.PunctuationType;
import org.apache.kafka.streams.processor.api.Processor;
import org.apache.kafka.streams.processor.api.ProcessorContext;
import org.apache.kafka.streams.processor.api.Record;
import org.apache.kafka.streams.state.KeyValueStore;

/** Joins an {@link InputStage} to Kafka Streams. */
@SuppressWarnings("NullAway.Init") // Kafka Streams calls init() first.
final class InputProcessor implements Processor<byte[], byte[], String, byte[]> {
  static final String EVENTS = "RECORDED";

  private final Codecs codecs;
  private final int partitions;
  private ProcessorContext<String, byte[]> context;
  private InputStage stage;
  private boolean mayWait = true;

  InputProcessor(Codecs codecs, int partitions) {
    this.codecs = codecs;
    this.partitions = partitions;
  }

  @Override
  public void init(ProcessorContext<String, byte[]> context) {
    this.context = context;
    KeyValueStore<Bytes, byte[]> store = context.getStateStore(RunTopology.INPUT_STORE);
    stage =
        new InputStage(
            new LocalPartition(store),
            changes -> LocalPartition.write(changes, store),
            this::send,
            partitions);
    mayWait = true;
    context.schedule(
        Duration.ofSeconds(1),
        PunctuationType.WALL_CLOCK_TIME,
        now -> mayWait = mayWait && stage.stopWaiting(now));
  }

  @Override
  public void process(Record<byte[], byte[]> record) {
    if (record.headers().lastHeader(RunTopology.DELETION) != null && record.key() != null) {
      stage.delete(new String(record.key(), UTF_8));
      context.commit();
      return;
    }
    InputBatch batch;
    try {
      batch = codecs.input().decode(record.value() == null ? new byte[0] : record.value());
    } catch (KafkaException e) {
      throw e;
    } catch (RuntimeException e) {
      reject(record, e);
      return;
    }
    try {
      mayWait = true;
      stage.accept(batch, context.currentSystemTimeMs());
    } catch (BadInputException e) {
      reject(record, e);
    }
  }

  private void send(List<EventBatch> stretch) {
    for (int partition = 0; partition < stretch.size(); partition++) {
      EventBatch batch = stretch.get(partition);
      context.forward(
          new Record<>(
              Integer.toString(partition),
              codecs.events().encode(batch),
              context.currentSystemTimeMs()),
          EVENTS);
    }
  }

  /** Records are set aside and counted in one place, so it goes there with its reason. */
  private void reject(Record<byte[], byte[]> record, RuntimeException cause) {
    Record<String, byte[]> rejection = Rejections.of(record, cause, "input:", context);
    rejection.headers().add(Rejections.ORIGIN, rejection.key().getBytes(UTF_8));
    context.forward(rejection.withKey("0"), EVENTS);
  }
}
