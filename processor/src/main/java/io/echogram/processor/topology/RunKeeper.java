package io.echogram.processor.topology;

import static io.echogram.schemas.Values.NONE;

import io.echogram.analysis.run.Catalog;
import io.echogram.analysis.run.PartitionNames;
import io.echogram.processor.store.Changes;
import io.echogram.processor.store.Partition;
import io.echogram.processor.store.RunWriter;
import io.echogram.processor.store.StoredRun;
import io.echogram.processor.topology.Output.Sink;
import io.echogram.schemas.avro.Action;
import io.echogram.schemas.avro.EventBatch;
import io.echogram.schemas.avro.Phase;
import io.echogram.schemas.avro.RunState;
import io.echogram.schemas.avro.RunStatus;
import io.echogram.schemas.avro.SourceState;
import io.echogram.schemas.rows.Layout;
import io.echogram.schemas.rows.Rows;
import io.echogram.schemas.wire.Topics;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.kafka.common.KafkaException;
import org.jspecify.annotations.Nullable;

/**
 * The life of the runs in one partition: takes each batch once and in order, publishes what it
 * yields, finishes runs and deletes them. All that it knows is in the store when a method returns.
 */
final class RunKeeper {
  /** A batch that cannot be used. Nothing of it has been stored or published. */
  static final class DamagedBatchException extends RuntimeException {
    private static final long serialVersionUID = 1;

    DamagedBatchException(RuntimeException cause) {
      super(cause.getMessage(), cause);
    }
  }

  private static final int CACHED_CATALOGS = 8;

  private final int partition;
  private final Partition store;
  private final Consumer<Changes> commit;
  private final Output output;
  private final Codecs codecs;
  private final int mostWaiting;
  private final Map<String, PartitionNames> catalogs = new LinkedHashMap<>(16, 0.75f, true);

  RunKeeper(
      int partition,
      Partition store,
      Consumer<Changes> commit,
      Output output,
      Codecs codecs,
      int mostWaiting) {
    this.partition = partition;
    this.store = store;
    this.commit = commit;
    this.output = output;
    this.codecs = codecs;
    this.mostWaiting = mostWaiting;
  }

  /** Takes a batch. Afterwards its run may have work left for {@link #work}. */
  void accept(EventBatch batch) {
    StoredRun stored = new StoredRun(store, batch.getRun());
    if (batch.getAction() == Action.DELETE) {
      stored
          .state()
          .ifPresentOrElse(this::beginDeleting, () -> withdrawStatus(batch.getRun(), List.of()));
      return;
    }
    RunState state = stored.state().orElse(null);
    while (state != null && state.getDeleting()) {
      work(batch.getRun());
      state = stored.state().orElse(null);
    }
    state = state == null ? newRun(batch) : state;
    if (batch.getAbandon()) {
      if (state.getPhase() == Phase.RUNNING) {
        append(batch, null, state, stored);
      }
      return;
    }
    SourceProgress progress = new SourceProgress(state, batch);
    switch (progress.verdict()) {
      case NEXT -> append(batch, progress, state, stored);
      case ONLY_THE_END -> {
        batch.setSections(
            batch.getSections().stream()
                .filter(section -> Layout.values()[section.getLayout()].isSnapshot())
                .toList());
        batch.setDefinitions(null);
        append(batch, progress, state, stored);
      }
      case REPEAT -> {}
      case REFUSED -> refuse(batch, state);
    }
  }

  private void refuse(EventBatch batch, RunState state) {
    if (batch.getAttempt() == InputStage.ATTEMPT) {
      // No ingest listens for the answer, so it goes where a producer can find it.
      throw new DamagedBatchException(
          new IllegalArgumentException(
              "the run '"
                  + batch.getRun()
                  + "' does not take the source '"
                  + batch.getSourceId()
                  + "': it has ended, or has other sources"));
    }
    state.setPhase(Phase.REFUSED);
    state.setAttempt(batch.getAttempt());
    report(Topics.refusalKey(state.getRun()), state);
  }

  /** Does a bounded step of publishing or deleting. Gives true if there is more to do. */
  boolean work(String run) {
    StoredRun stored = new StoredRun(store, run);
    RunState state = stored.state().orElse(null);
    if (state == null || (state.getPhase() == Phase.DONE && !state.getDeleting())) {
      return false;
    }
    if (state.getPhase() == Phase.RUNNING && state.getWindowNs() == 0 && !state.getDeleting()) {
      return false;
    }
    Changes changes = new Changes(store);
    RunWriter writer = new RunWriter(changes, state);
    // Withdrawing needs no names, and theirs may be the keys that are already gone.
    Catalog catalog = state.getDeleting() ? new Catalog() : names(state, stored).catalog();
    boolean more =
        !new WindowFeed(partition, state, stored, catalog, codecs.windows(), output).step();
    if (!more && state.getPhase() == Phase.FINISHING && !state.getDeleting()) {
      state.setPhase(Phase.DONE);
      report(Topics.statusKey(run, partition), state);
      catalogs.remove(run);
    }
    writer.save();
    if (!more && state.getDeleting()) {
      more = !writer.deleteSome();
    }
    commit.accept(changes);
    return more;
  }

  /**
   * @param progress null for the order to end the run as it is
   */
  private void append(
      EventBatch batch, @Nullable SourceProgress progress, RunState state, StoredRun stored) {
    Changes changes = new Changes(store);
    RunWriter writer = new RunWriter(changes, state);
    PartitionNames names = names(state, stored);
    Catalog catalog = names.catalog();
    Rows messages;
    List<byte[]> published;
    try {
      if (progress == null) {
        SourceProgress.abandon(state);
      } else {
        progress.advance();
      }
      int source = progress == null ? NONE : progress.index();
      if (batch.getDefinitions() != null) {
        batch.getDefinitions().setSource(source);
        writer.define(batch.getDefinitions());
        names.add(batch.getDefinitions());
      }
      messages = new BatchAnalysis(batch, source, state, writer, names).run(mostWaiting);
      published = MessageFeed.records(state.getRun(), messages, catalog, codecs.messages());
    } catch (KafkaException e) {
      throw e;
    } catch (RuntimeException e) {
      catalogs.remove(state.getRun());
      throw new DamagedBatchException(e);
    }
    for (byte[] record : published) {
      output.send(
          Sink.MESSAGES,
          MessageFeed.key(state.getRun(), partition, state.getMessageBatches()),
          record);
      state.setMessageBatches(state.getMessageBatches() + 1);
    }
    if (batch.getSentMs() != null) {
      writer.noteBacklog(batch.getSentMs());
    }
    writer.save();
    commit.accept(changes);
    new WindowFeed(partition, state, stored, catalog, codecs.windows(), output).correct(messages);
    if (state.getExpectedSources() > 1) {
      (progress == null ? state.getSources() : List.of(progress.source()))
          .forEach(source -> report(state, source));
    }
    report(Topics.statusKey(state.getRun(), partition), state);
  }

  private void beginDeleting(RunState state) {
    if (state.getDeleting()) {
      return;
    }
    state.setDeleting(true);
    long next = state.getNextWindow();
    state.setPublishedUntilWindow(next == Long.MIN_VALUE ? next : next + 1);
    state.setNextWindow(Long.MIN_VALUE);
    state.setNextSender(Long.MIN_VALUE);
    for (long number = 0; number < state.getMessageBatches(); number++) {
      output.send(Sink.MESSAGES, MessageFeed.key(state.getRun(), partition, number), null);
    }
    withdrawStatus(state.getRun(), state.getExpectedSources() > 1 ? state.getSources() : List.of());
    catalogs.remove(state.getRun());
    Changes changes = new Changes(store);
    new RunWriter(changes, state).save();
    commit.accept(changes);
  }

  private void withdrawStatus(String run, List<SourceState> sources) {
    for (SourceState source : sources) {
      output.send(
          Sink.RUNS, Topics.ofSource(Topics.statusKey(run, partition), source.getId()), null);
      output.send(Sink.RUNS, Topics.ofSource(Topics.claimKey(run), source.getId()), null);
    }
    for (String key :
        List.of(Topics.statusKey(run, partition), Topics.claimKey(run), Topics.refusalKey(run))) {
      output.send(Sink.RUNS, key, null);
    }
  }

  private void report(String key, RunState state) {
    RunStatus status =
        new RunStatus(
            state.getRun(),
            partition,
            state.getPhase(),
            state.getAttempt(),
            state.getPosition(),
            state.getDigest(),
            state.getMessages());
    output.send(Sink.RUNS, key, codecs.runs().encode(status));
  }

  private void report(RunState state, SourceState source) {
    Phase phase = source.getEnded() || state.getAbandoned() ? Phase.FINISHING : Phase.RUNNING;
    RunStatus status =
        new RunStatus(
            state.getRun(),
            partition,
            phase,
            source.getAttempt(),
            source.getPosition(),
            source.getDigest(),
            state.getMessages());
    output.send(
        Sink.RUNS,
        Topics.ofSource(Topics.statusKey(state.getRun(), partition), source.getId()),
        codecs.runs().encode(status));
  }

  private PartitionNames names(RunState state, StoredRun stored) {
    PartitionNames names =
        catalogs.computeIfAbsent(state.getRun(), run -> new PartitionNames(state));
    if (catalogs.size() > CACHED_CATALOGS) {
      catalogs.remove(catalogs.keySet().iterator().next());
    }
    names.catchUp(stored, state, page -> {});
    return names;
  }

  private static RunState newRun(EventBatch batch) {
    RunState state = new RunState();
    state.setRun(batch.getRun());
    state.setSource(batch.getSource());
    state.setPhase(Phase.RUNNING);
    state.setWindowNs(batch.getWindowNs());
    state.setExpectedSources(batch.getSources());
    state.setFingerprint(batch.getFingerprint());
    state.setAnomalies(List.of());
    state.setStartedMs(System.currentTimeMillis());
    state.setSources(new ArrayList<>());
    state.setOpenPages(new ArrayList<>());
    state.setNextWindow(Long.MIN_VALUE);
    state.setNextSender(Long.MIN_VALUE);
    return state;
  }
}
