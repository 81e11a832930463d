package io.echogram.processor.topology;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.echogram.processor.store.Changes;
import io.echogram.processor.store.Keys;
import io.echogram.processor.store.StoredRun;
import io.echogram.schemas.RunNames;
import io.echogram.schemas.avro.Action;
import io.echogram.schemas.avro.EventBatch;
import io.echogram.schemas.wire.Topics;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.utils.Bytes;
import org.apache.kafka.streams.KeyValue;
import org.apache.kafka.streams.processor.Cancellable;
import org.apache.kafka.streams.processor.PunctuationType;
import org.apache.kafka.streams.processor.api.Processor;
import org.apache.kafka.streams.processor.api.ProcessorContext;
import org.apache.kafka.streams.processor.api.Record;
import org.apache.kafka.streams.state.KeyValueStore;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Joins a {@link RunKeeper} to Kafka Streams: its records, its store, its clock and its sinks. */
@SuppressWarnings("NullAway.Init") // Kafka Streams calls init() first.
final class RunProcessor implements Processor<byte[], byte[], String, byte[]> {
  private static final Logger LOG = LoggerFactory.getLogger(RunProcessor.class);
  private static final Duration WORK_INTERVAL = Duration.ofMillis(100);

  private final Codecs codecs;
  private final int mostWaiting;
  private final Map<Integer, StoreLease> leases;

  /** Runs that may have windows to publish or keys to delete. The store is what says so. */
  private final Set<String> busy = new LinkedHashSet<>();

  private ProcessorContext<String, byte[]> context;
  private KeyValueStore<Bytes, byte[]> store;
  private RunKeeper keeper;
  private StoreLease lease;
  private @Nullable Cancellable timer;

  RunProcessor(Codecs codecs, int mostWaiting, Map<Integer, StoreLease> leases) {
    this.codecs = codecs;
    this.mostWaiting = mostWaiting;
    this.leases = leases;
  }

  @Override
  public void init(ProcessorContext<String, byte[]> context) {
    this.context = context;
    store = context.getStateStore(RunTopology.STORE);
    LocalPartition partition = new LocalPartition(store);
    keeper =
        new RunKeeper(
            context.taskId().partition(), partition, this::commit, this::send, codecs, mostWaiting);
    timer = null;
    lease = new StoreLease();
    leases.put(context.taskId().partition(), lease);
    StoredRun.all(partition).forEach(state -> schedule(state.getRun()));
  }

  @Override
  public void close() {
    if (lease != null) {
      lease.end();
    }
  }

  @Override
  public void process(Record<byte[], byte[]> record) {
    EventBatch batch;
    try {
      batch = codecs.events().decode(record.value() == null ? new byte[0] : record.value());
      RunNames.check(batch.getRun());
    } catch (KafkaException e) {
      throw e;
    } catch (RuntimeException e) {
      setAside(record, e);
      return;
    }
    try {
      keeper.accept(batch);
    } catch (RunKeeper.DamagedBatchException e) {
      setAside(record, e);
      return;
    }
    if (batch.getAction() == Action.APPEND) {
      schedule(batch.getRun());
    } else {
      // Someone is waiting for this.
      if (keeper.work(batch.getRun())) {
        schedule(batch.getRun());
      }
      context.commit();
    }
  }

  private void schedule(String run) {
    busy.add(run);
    if (timer == null) {
      timer = context.schedule(WORK_INTERVAL, PunctuationType.WALL_CLOCK_TIME, now -> work());
    }
  }

  private void work() {
    busy.removeIf(run -> !keeper.work(run));
    if (!busy.isEmpty()) {
      // Long work goes in many short transactions.
      context.commit();
    }
    if (busy.isEmpty() && timer != null) {
      timer.cancel();
      timer = null;
    }
  }

  private void setAside(Record<byte[], byte[]> record, RuntimeException cause) {
    String origin =
        context.recordMetadata().map(at -> at.partition() + "@" + at.offset()).orElse("");
    LOG.warn("set aside the record at {} of the events topic", origin, cause);
    // With its header, the largest record would not fit the topic, and would stop the processor.
    byte[] value = record.value();
    if (value != null && value.length > Topics.LARGEST_RECORD_BYTES / 2) {
      value = Arrays.copyOf(value, Topics.LARGEST_RECORD_BYTES / 2);
    }
    Record<String, byte[]> kept = new Record<>(origin, value, context.currentSystemTimeMs());
    kept.headers().add("reason", String.valueOf(cause.getMessage()).getBytes(UTF_8));
    context.forward(kept, Output.Sink.REJECTED.name());
    Bytes key = Bytes.wrap(Keys.rejected());
    byte[] before = store.get(key);
    long count = before == null ? 0 : ByteBuffer.wrap(before).getLong();
    store.put(key, ByteBuffer.allocate(Long.BYTES).putLong(count + 1).array());
  }

  /** One putAll is one atomic write in RocksDB. */
  private void commit(Changes changes) {
    List<KeyValue<Bytes, byte[]>> writes = new ArrayList<>();
    changes.drain((key, value) -> writes.add(KeyValue.pair(Bytes.wrap(key), value)));
    store.putAll(writes);
  }

  private void send(Output.Sink sink, String key, byte @Nullable [] value) {
    context.forward(new Record<>(key, value, context.currentSystemTimeMs()), sink.name());
  }
}
