package io.echogram.processor.topology;

import io.echogram.analysis.run.Catalog;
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
import io.echogram.schemas.rows.Rows;
import io.echogram.schemas.wire.Topics;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.kafka.common.KafkaException;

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
  private final Map<String, Catalog> catalogs = new LinkedHashMap<>(16, 0.75f, true);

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
      stored.state().ifPresentOrElse(this::beginDeleting, () -> withdrawStatus(batch.getRun()));
      return;
    }
    RunState state = stored.state().orElse(null);
    while (state != null && state.getDeleting()) {
      work(batch.getRun());
      state = stored.state().orElse(null);
    }
    state = state == null ? newRun(batch) : state;
    boolean running = state.getPhase() == Phase.RUNNING;
    if (running
        && batch.getFromPosition() == state.getPosition()
        && batch.getFromDigest() == state.getDigest()) {
      append(batch, state, stored);
    } else if (batch.getToPosition() == state.getPosition()
        && batch.getToDigest() == state.getDigest()) {
      if (running && batch.getAction() == Action.FINISH) {
        batch.setSections(List.of());
        batch.setDefinitions(null);
        append(batch, state, stored);
      }
    } else if (batch.getToPosition() >= state.getPosition() || batch.getAction() == Action.FINISH) {
      // An earlier batch is a repeat, or from a trace that will be refused when it gets this far.
      state.setPhase(Phase.REFUSED);
      state.setAttempt(batch.getAttempt());
      report(Topics.refusalKey(state.getRun()), state);
    }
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
    Catalog catalog = state.getDeleting() ? new Catalog() : catalog(state, stored);
    boolean more = !new WindowFeed(state, stored, catalog, codecs.windows(), output).step();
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

  private void append(EventBatch batch, RunState state, StoredRun stored) {
    Changes changes = new Changes(store);
    RunWriter writer = new RunWriter(changes, state);
    Catalog catalog = catalog(state, stored);
    Rows messages;
    List<byte[]> published;
    try {
      advance(state, batch);
      if (batch.getDefinitions() != null) {
        catalog.add(batch.getDefinitions());
        writer.define(batch.getDefinitions());
      }
      messages = new BatchAnalysis(batch, state, writer, catalog).run(mostWaiting);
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
    writer.save();
    commit.accept(changes);
    new WindowFeed(state, stored, catalog, codecs.windows(), output).correct(messages);
    report(Topics.statusKey(state.getRun(), partition), state);
  }

  private static void advance(RunState state, EventBatch batch) {
    state.setPhase(batch.getAction() == Action.FINISH ? Phase.FINISHING : Phase.RUNNING);
    state.setAttempt(batch.getAttempt());
    state.setPosition(batch.getToPosition());
    state.setDigest(batch.getToDigest());
    state.setEvents(batch.getEvents());
    state.setStartNs(batch.getStartNs());
    state.setWatermarkNs(batch.getWatermarkNs());
    state.setProgress(batch.getProgress());
    state.setAnomalies(batch.getAnomalies());
    state.setUpdatedMs(System.currentTimeMillis());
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
    withdrawStatus(state.getRun());
    catalogs.remove(state.getRun());
    Changes changes = new Changes(store);
    new RunWriter(changes, state).save();
    commit.accept(changes);
  }

  private void withdrawStatus(String run) {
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

  private Catalog catalog(RunState state, StoredRun stored) {
    Catalog catalog = catalogs.computeIfAbsent(state.getRun(), run -> new Catalog());
    if (catalogs.size() > CACHED_CATALOGS) {
      catalogs.remove(catalogs.keySet().iterator().next());
    }
    stored.extend(catalog, state);
    return catalog;
  }

  private static RunState newRun(EventBatch batch) {
    RunState state = new RunState();
    state.setRun(batch.getRun());
    state.setSource(batch.getSource());
    state.setPhase(Phase.RUNNING);
    state.setWindowNs(batch.getWindowNs());
    state.setDigest(batch.getFromDigest());
    state.setStartedMs(System.currentTimeMillis());
    state.setOpenPages(new ArrayList<>());
    state.setNextWindow(Long.MIN_VALUE);
    state.setNextSender(Long.MIN_VALUE);
    return state;
  }
}
