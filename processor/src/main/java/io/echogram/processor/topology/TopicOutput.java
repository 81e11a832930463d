package io.echogram.processor.topology;

import io.echogram.analysis.measure.TooLargeException;
import io.echogram.analysis.run.Catalog;
import io.echogram.processor.core.Output;
import io.echogram.processor.core.RunKeeper;
import io.echogram.processor.store.Changes;
import io.echogram.processor.store.StoredRun;
import io.echogram.schemas.avro.EventBatch;
import io.echogram.schemas.avro.Phase;
import io.echogram.schemas.avro.RunState;
import io.echogram.schemas.avro.RunStatus;
import io.echogram.schemas.avro.SourceState;
import io.echogram.schemas.rows.Rows;
import io.echogram.schemas.wire.Topics;
import java.util.List;
import java.util.function.BiConsumer;
import org.apache.kafka.streams.processor.api.ProcessorContext;
import org.apache.kafka.streams.processor.api.Record;
import org.jspecify.annotations.Nullable;

/** Publishes a partition's messages, windows and statuses on their topics. */
final class TopicOutput implements Output {
  /** Each is a sink of the topology, under its name. */
  enum Sink {
    MESSAGES,
    WINDOWS,
    RUNS,
    REJECTED
  }

  /** For a record's key and Kafka's own framing. */
  private static final int RECORD_OVERHEAD = 4096;

  private final ProcessorContext<String, byte[]> context;
  private final int partition;
  private final Codecs codecs;
  private final int largestRecord;

  TopicOutput(ProcessorContext<String, byte[]> context, Codecs codecs, int largestRecord) {
    this.context = context;
    this.partition = context.taskId().partition();
    this.codecs = codecs;
    this.largestRecord = largestRecord;
  }

  /** Each value of the store is a record of its changelog. */
  @Override
  public void checkSize(Changes changes) {
    checkSize(changes.longest());
  }

  private void checkSize(int bytes) {
    if (bytes > largestRecord - RECORD_OVERHEAD) {
      throw new TooLargeException("a record of " + bytes + " bytes would be too large for Kafka");
    }
  }

  @Override
  public void messages(RunState state, Rows messages, Catalog catalog) {
    List<byte[]> records =
        MessageFeed.records(state.getRun(), messages, catalog, codecs.messages());
    records.forEach(record -> checkSize(record.length));
    for (byte[] record : records) {
      long number = state.getMessageBatches();
      send(Sink.MESSAGES, MessageFeed.key(state.getRun(), partition, number), record);
      state.setMessageBatches(number + 1);
    }
  }

  @Override
  public boolean windows(RunState state, StoredRun stored, Catalog catalog) {
    return windowFeed(state, stored, catalog).step();
  }

  @Override
  public void correctWindows(RunState state, StoredRun stored, Catalog catalog, Rows messages) {
    windowFeed(state, stored, catalog).correct(messages);
  }

  private WindowFeed windowFeed(RunState state, StoredRun stored, Catalog catalog) {
    BiConsumer<String, byte @Nullable []> topic = (key, value) -> send(Sink.WINDOWS, key, value);
    return new WindowFeed(partition, state, stored, catalog, codecs.windows(), topic);
  }

  @Override
  public void status(RunState state, List<SourceState> sources) {
    String key = Topics.statusKey(state.getRun(), partition);
    for (SourceState source : state.getExpectedSources() > 1 ? sources : List.<SourceState>of()) {
      RunStatus status = statusOf(state);
      status.setPhase(source.getEnded() || state.getAbandoned() ? Phase.FINISHING : Phase.RUNNING);
      status.setAttempt(source.getAttempt());
      status.setPosition(source.getPosition());
      status.setDigest(source.getDigest());
      send(Sink.RUNS, Topics.ofSource(key, source.getId()), codecs.runs().encode(status));
    }
    send(Sink.RUNS, key, codecs.runs().encode(statusOf(state)));
  }

  @Override
  public boolean refusal(EventBatch batch, RunState state) {
    if (batch.getAttempt() == RunKeeper.INPUT_ATTEMPT) {
      return false;
    }
    RunStatus status = statusOf(state);
    status.setPhase(Phase.REFUSED);
    status.setAttempt(batch.getAttempt());
    send(Sink.RUNS, Topics.refusalKey(state.getRun()), codecs.runs().encode(status));
    return true;
  }

  @Override
  public void withdrawMessages(RunState state, long from, long to) {
    for (long number = from; number < to; number++) {
      send(Sink.MESSAGES, MessageFeed.key(state.getRun(), partition, number), null);
    }
  }

  @Override
  public void withdraw(RunState state) {
    String run = state.getRun();
    withdrawMessages(state, 0, state.getMessageBatches());
    for (String key : List.of(Topics.statusKey(run, partition), Topics.claimKey(run))) {
      if (state.getExpectedSources() > 1) {
        state
            .getSources()
            .forEach(each -> send(Sink.RUNS, Topics.ofSource(key, each.getId()), null));
      }
      send(Sink.RUNS, key, null);
    }
    send(Sink.RUNS, Topics.refusalKey(run), null);
  }

  private RunStatus statusOf(RunState state) {
    return new RunStatus(
        state.getRun(),
        partition,
        state.getPhase(),
        state.getAttempt(),
        state.getPosition(),
        state.getDigest(),
        state.getMessages());
  }

  /** Null withdraws the key's record. */
  private void send(Sink sink, String key, byte @Nullable [] value) {
    context.forward(new Record<>(key, value, context.currentSystemTimeMs()), sink.name());
  }
}
