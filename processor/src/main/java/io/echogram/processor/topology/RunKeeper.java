package io.echogram.processor.topology;

import static io.echogram.schemas.Values.NONE;

import io.echogram.analysis.measure.TooLargeException;
import io.echogram.analysis.run.Catalog;
import io.echogram.analysis.run.PartitionNames;
import io.echogram.analysis.run.SourceStates;
import io.echogram.processor.store.Changes;
import io.echogram.processor.store.Partition;
import io.echogram.processor.store.RunWriter;
import io.echogram.processor.store.StoredRun;
import io.echogram.processor.topology.Output.Sink;
import io.echogram.schemas.BadInputException;
import io.echogram.schemas.Labels;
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
import org.slf4j.LoggerFactory;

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
  private static final int LONGEST_REASON = 300;

  /** For a record's key and Kafka's own framing. */
  private static final int RECORD_OVERHEAD = 4096;

  private final int partition;
  private final Partition store;
  private final Consumer<Changes> commit;
  private final Output output;
  private final Codecs codecs;
  private final Workings workings;

  private final Map<String, PartitionNames> catalogs = new LinkedHashMap<>(16, 0.75f, true);

  RunKeeper(
      int partition,
      Partition store,
      Consumer<Changes> commit,
      Output output,
      Codecs codecs,
      Workings workings) {

    this.partition = partition;
    this.store = store;
    this.commit = commit;
    this.output = output;
    this.codecs = codecs;
    this.workings = workings;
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
    if (batch.getOnlyLabels()) {
      if (state != null) {
        label(batch, state);
      }
      return;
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
      case REPEAT -> label(batch, state);
      case REFUSED -> refuse(batch, state);
    }
  }

  private void label(EventBatch batch, RunState state) {
    if (!batch.getLabels().isEmpty()) {
      try {
        state.setLabels(Labels.changed(state.getLabels(), batch.getLabels()));
      } catch (BadInputException e) {
        throw new DamagedBatchException(e);
      }
      save(state);
    }
  }

  private void save(RunState state) {
    Changes changes = new Changes(store);
    new RunWriter(changes, state).save();
    commit.accept(changes);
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
    boolean more = !publishWindows(state, stored);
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
   * Gives true if no window is left. A failure costs the run its windows, and stops nothing else.
   */
  private boolean publishWindows(RunState state, StoredRun stored) {
    if (!workings.lasting() || (state.getFailure() != null && !state.getDeleting())) {
      return true;
    }
    try {
      // Withdrawing needs no names, and theirs may be the keys that are already gone.
      Catalog catalog = state.getDeleting() ? new Catalog() : names(state, stored).catalog();
      return new WindowFeed(partition, state, stored, catalog, codecs.windows(), output).step();
    } catch (KafkaException e) {
      throw e;
    } catch (RuntimeException | OutOfMemoryError e) {
      fail(state, e);
      return true;
    }
  }

  /**
   * A batch that cannot be read is set aside. One that can be read and not processed fails its run,
   * which from then on only follows its sources to their end.
   *
   * @param progress null for the order to end the run as it is
   */
  private void append(
      EventBatch batch, @Nullable SourceProgress progress, RunState before, StoredRun stored) {
    RunState state = before;
    SourceProgress source = progress;
    advance(batch, source, state);
    try {
      if (state.getFailure() == null) {
        analyse(batch, source == null ? NONE : source.index(), state, stored);
      } else {
        save(state);
      }
    } catch (KafkaException e) {
      throw e;
    } catch (DamagedBatchException e) {
      catalogs.remove(state.getRun());
      throw e;
    } catch (RuntimeException | OutOfMemoryError e) {
      // The state has counted pages that were never stored.
      state = stored.state().orElseGet(() -> newRun(batch));
      source = progress == null ? null : new SourceProgress(state, batch);
      advance(batch, source, state);
      fail(state, e);
      save(state);
    }
    if (state.getExpectedSources() > 1) {
      for (SourceState each : source == null ? state.getSources() : List.of(source.source())) {
        report(state, each);
      }
    }
    report(Topics.statusKey(state.getRun(), partition), state);
  }

  private static void advance(EventBatch batch, @Nullable SourceProgress progress, RunState state) {
    try {
      if (progress == null) {
        SourceProgress.abandon(state);
      } else {
        progress.advance();
      }
      state.setLabels(Labels.changed(state.getLabels(), batch.getLabels()));
    } catch (RuntimeException e) {
      throw new DamagedBatchException(e);
    }
  }

  private void fail(RunState state, Throwable cause) {
    catalogs.remove(state.getRun());
    LoggerFactory.getLogger(RunKeeper.class)
        .error("the run '{}' has failed", state.getRun(), cause);
    String why =
        cause instanceof OutOfMemoryError
            ? "memory ran out"
            : cause instanceof TooLargeException ? cause.getMessage() : cause.toString();
    state.setFailure(
        "the processor could not go on, since "
            + String.valueOf(why)
                .substring(0, Math.min(String.valueOf(why).length(), LONGEST_REASON)));
    SourceStates.gather(state);
  }

  private void analyse(EventBatch batch, int source, RunState state, StoredRun stored) {
    Changes changes = new Changes(store);
    RunWriter writer = new RunWriter(changes, state);
    PartitionNames names = names(state, stored);
    BatchAnalysis analysis;
    try {
      if (batch.getDefinitions() != null) {
        batch.getDefinitions().setSource(source);
        writer.define(batch.getDefinitions());
        names.add(batch.getDefinitions());
      }
      analysis = new BatchAnalysis(batch, source, state, writer, names);
    } catch (KafkaException e) {
      throw e;
    } catch (RuntimeException e) {
      throw new DamagedBatchException(e);
    }
    Rows messages = analysis.run(workings.mostWaiting());
    List<byte[]> published =
        !workings.lasting()
            ? List.of()
            : MessageFeed.records(state.getRun(), messages, names.catalog(), codecs.messages());
    long first = state.getMessageBatches();
    state.setMessageBatches(first + published.size());
    if (batch.getSentMs() != null) {
      writer.noteBacklog(batch.getSentMs());
    }
    writer.save();
    int longest =
        published.stream().mapToInt(record -> record.length).reduce(changes.longest(), Math::max);
    if (longest > workings.largestRecord() - RECORD_OVERHEAD) {
      throw new TooLargeException("a record of " + longest + " bytes would be too large for Kafka");
    }
    for (int at = 0; at < published.size(); at++) {
      output.send(
          Sink.MESSAGES, MessageFeed.key(state.getRun(), partition, first + at), published.get(at));
    }
    commit.accept(changes);
    try {
      new WindowFeed(partition, state, stored, names.catalog(), codecs.windows(), output)
          .correct(messages);
    } catch (TooLargeException e) {
      fail(state, e);
      save(state);
    }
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
    save(state);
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
    state.setLabels(Map.of());
    state.setOpenPages(new ArrayList<>());
    state.setNextWindow(Long.MIN_VALUE);
    state.setNextSender(Long.MIN_VALUE);
    return state;
  }
}
