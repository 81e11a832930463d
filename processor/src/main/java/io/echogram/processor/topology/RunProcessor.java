package io.echogram.processor.topology;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.echogram.processor.core.RunKeeper;
import io.echogram.processor.core.Trim;
import io.echogram.processor.core.Upkeep;
import io.echogram.processor.store.Changes;
import io.echogram.processor.store.Keys;
import io.echogram.processor.store.StoredRun;
import io.echogram.schemas.Labels;
import io.echogram.schemas.RunNames;
import io.echogram.schemas.Source;
import io.echogram.schemas.avro.Action;
import io.echogram.schemas.avro.EventBatch;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.utils.Bytes;
import org.apache.kafka.streams.processor.Cancellable;
import org.apache.kafka.streams.processor.PunctuationType;
import org.apache.kafka.streams.processor.api.Processor;
import org.apache.kafka.streams.processor.api.ProcessorContext;
import org.apache.kafka.streams.processor.api.Record;
import org.apache.kafka.streams.state.KeyValueStore;
import org.jspecify.annotations.Nullable;

/** Joins a {@link RunKeeper} to Kafka Streams: its records, its store, its clock and its sinks. */
@SuppressWarnings("NullAway.Init") // Kafka Streams calls init() first.
final class RunProcessor implements Processor<byte[], byte[], String, byte[]> {
  private static final Duration WORK_INTERVAL = Duration.ofMillis(100);
  private static final Duration TIDY_INTERVAL = Duration.ofSeconds(2);

  /** For how long a query can still read a page that has been taken off its shelf. */
  private static final long GRACE_MS = 5000;

  private final Codecs codecs;
  private final int largestRecord;
  private final int mostWaiting;
  private final Map<Integer, StoreLease> leases;

  /** Runs that may have windows to publish or keys to delete. The store is what says so. */
  private final Set<String> busy = new LinkedHashSet<>();

  /** Likewise, those that may have cells to merge or pages to free. */
  private final Set<String> untidy = new LinkedHashSet<>();

  private ProcessorContext<String, byte[]> context;
  private KeyValueStore<Bytes, byte[]> store;
  private RunKeeper keeper;
  private Upkeep upkeep;
  private StoreLease lease;
  private @Nullable Cancellable timer;
  private @Nullable Cancellable tidyTimer;

  /** Whether the latest step has left work for the next. */
  private boolean midway;

  RunProcessor(Codecs codecs, int largestRecord, int mostWaiting, Map<Integer, StoreLease> leases) {
    this.codecs = codecs;
    this.largestRecord = largestRecord;
    this.mostWaiting = mostWaiting;
    this.leases = leases;
  }

  @Override
  public void init(ProcessorContext<String, byte[]> context) {
    this.context = context;
    store = context.getStateStore(RunTopology.STORE);
    LocalPartition partition = new LocalPartition(store);
    Consumer<Changes> commit = changes -> LocalPartition.write(changes, store);
    TopicOutput output = new TopicOutput(context, codecs, largestRecord);
    keeper = new RunKeeper(partition, commit, output, mostWaiting);
    upkeep = new Upkeep(partition, commit, output);
    timer = null;
    tidyTimer = null;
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
    Header origin = record.headers().lastHeader(Rejections.ORIGIN);
    if (origin != null && origin.value() != null) {
      record.headers().remove(Rejections.ORIGIN);
      setAside(record.withKey(new String(origin.value(), UTF_8)));
      return;
    }
    Header trim = record.headers().lastHeader(Trim.HEADER);
    if (trim != null) {
      follow(trim, record);
      return;
    }
    EventBatch batch;
    try {
      batch = codecs.events().decode(record.value() == null ? new byte[0] : record.value());
      RunNames.check(batch.getRun());
      Labels.checked(batch.getLabels());

      if (batch.getAction() != Action.DELETE && !batch.getOnlyLabels()) {
        var unused = new Source(batch.getSourceId(), batch.getSources());
      }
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
    if (batch.getAction() == Action.APPEND && !batch.getOnlyLabels()) {
      schedule(batch.getRun());
    } else {
      // Someone is waiting for this.
      if (keeper.work(batch.getRun())) {
        midway = true;
        schedule(batch.getRun());
      }
      context.commit();
    }
  }

  private void follow(Header trim, Record<byte[], byte[]> record) {
    try {
      String run = RunNames.check(new String(record.key(), UTF_8));
      upkeep.trim(run, Trim.decode(trim.value()), context.currentSystemTimeMs());
      schedule(run);
    } catch (KafkaException e) {
      throw e;
    } catch (RuntimeException e) {
      setAside(record, e);
    }
    context.commit();
  }

  private void schedule(String run) {
    busy.add(run);
    if (timer == null) {
      timer = context.schedule(WORK_INTERVAL, PunctuationType.WALL_CLOCK_TIME, now -> work());
    }
    untidy.add(run);
    if (tidyTimer == null) {
      tidyTimer = context.schedule(TIDY_INTERVAL, PunctuationType.WALL_CLOCK_TIME, this::tidy);
    }
  }

  private void tidy(long nowMs) {
    untidy.removeIf(run -> !upkeep.tidy(run, nowMs, GRACE_MS));
    if (untidy.isEmpty() && tidyTimer != null) {
      tidyTimer.cancel();
      tidyTimer = null;
    }
  }

  private void work() {
    busy.removeIf(run -> !keeper.work(run));
    if (midway || !busy.isEmpty()) {
      // Long work goes in many short transactions, and someone is waiting for the last.
      context.commit();
    }
    midway = !busy.isEmpty();
    if (busy.isEmpty() && timer != null) {
      timer.cancel();
      timer = null;
    }
  }

  private void setAside(Record<byte[], byte[]> record, RuntimeException cause) {
    setAside(Rejections.of(record, cause, "", context));
  }

  private void setAside(Record<String, byte[]> kept) {
    context.forward(kept, TopicOutput.Sink.REJECTED.name());
    Bytes key = Bytes.wrap(Keys.rejected());
    byte[] before = store.get(key);
    long count = before == null ? 0 : ByteBuffer.wrap(before).getLong();
    store.put(key, ByteBuffer.allocate(Long.BYTES).putLong(count + 1).array());
  }
}
