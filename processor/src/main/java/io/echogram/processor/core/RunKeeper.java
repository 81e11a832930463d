package io.echogram.processor.core;

import static io.echogram.schemas.Values.NONE;

import io.echogram.analysis.measure.TooLargeException;
import io.echogram.analysis.run.Catalog;
import io.echogram.analysis.run.PartitionNames;
import io.echogram.analysis.run.SourceStates;
import io.echogram.processor.store.Changes;
import io.echogram.processor.store.Partition;
import io.echogram.processor.store.RunWriter;
import io.echogram.processor.store.StoredRun;
import io.echogram.schemas.BadInputException;
import io.echogram.schemas.Labels;
import io.echogram.schemas.anomaly.InputAnomalies;
import io.echogram.schemas.avro.Action;
import io.echogram.schemas.avro.AnomalyCount;
import io.echogram.schemas.avro.EventBatch;
import io.echogram.schemas.avro.Phase;
import io.echogram.schemas.avro.RunState;
import io.echogram.schemas.rows.Layout;
import io.echogram.schemas.rows.Rows;
import java.io.UncheckedIOException;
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
public final class RunKeeper {
  /** A batch that cannot be used. Nothing of it has been stored or published. */
  public static final class DamagedBatchException extends RuntimeException {
    private static final long serialVersionUID = 1;

    DamagedBatchException(RuntimeException cause) {
      super(cause.getMessage(), cause);
    }
  }

  /**
   * How many waiting ends usually go from batch to batch in one piece. Older ones go to disk by
   * channel.
   */
  public static final int MOST_WAITING = 1 << 15;

  /** Marks the batches of the input stage, in the place of an ingest's own number. */
  public static final long INPUT_ATTEMPT = -1;

  private static final int CACHED_CATALOGS = 8;
  private static final int LONGEST_REASON = 300;

  private final Partition store;
  private final Consumer<Changes> commit;
  private final Output output;
  private final int mostWaiting;

  private final Map<String, PartitionNames> catalogs = new LinkedHashMap<>(16, 0.75f, true);

  public RunKeeper(Partition store, Consumer<Changes> commit, Output output, int mostWaiting) {
    this.store = store;
    this.commit = commit;
    this.output = output;
    this.mostWaiting = mostWaiting;
  }

  /** Takes a batch. Afterwards its run may have work left for {@link #work}. */
  public void accept(EventBatch batch) {
    StoredRun stored = new StoredRun(store, batch.getRun());
    if (batch.getAction() == Action.DELETE) {
      stored.state().ifPresentOrElse(this::beginDeleting, () -> output.withdraw(newRun(batch)));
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
        for (AnomalyCount anomaly : batch.getAnomalies()) {
          note(anomaly, state);
        }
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
    if (output.refusal(batch, state)) {
      return;
    }
    // The input topic's producers hear of no refusal, so it must show on the run.
    boolean ofInput =
        state.getSources().stream().anyMatch(each -> each.getAttempt() == INPUT_ATTEMPT);
    String reason =
        "the run '%s' does not take the source '%s': %s"
            .formatted(batch.getRun(), batch.getSourceId(), whyRefused(batch, state, ofInput));
    if (batch.getAttempt() == INPUT_ATTEMPT
        && (!state.getSources().isEmpty() || state.getAbandoned())) {
      note(
          (ofInput ? InputAnomalies.STRAY_BATCH : InputAnomalies.NAME_REUSED)
              .count(
                  1, "source '" + batch.getSourceId() + "'", "the batch was rejected: " + reason),
          state);
    }
    throw new DamagedBatchException(new IllegalArgumentException(reason));
  }

  private static String whyRefused(EventBatch batch, RunState state, boolean ofInput) {
    if (!ofInput || state.getAbandoned()) {
      return "it has ended, or was read from a trace";
    }
    return batch.getSources() == state.getExpectedSources()
        ? "it has other sources, and they said that there are " + state.getExpectedSources()
        : "it has other sources, which said that there are %s, and not %s"
            .formatted(state.getExpectedSources(), batch.getSources());
  }

  private void note(AnomalyCount anomaly, RunState state) {
    SourceStates.note(state, anomaly);
    save(state);
    output.status(state, List.of());
  }

  /** Does a bounded step of publishing or deleting. Gives true if there is more to do. */
  public boolean work(String run) {
    StoredRun stored = new StoredRun(store, run);
    RunState state = stored.state().orElse(null);
    if (state == null || (state.getPhase() == Phase.DONE && !state.getDeleting())) {
      return false;
    }
    List<Object> before = published(state);
    Changes changes = new Changes(store);
    RunWriter writer = new RunWriter(changes, state);
    boolean more = !publishWindows(state, stored);
    if (state.getPhase() == Phase.RUNNING
        && !state.getDeleting()
        && before.equals(published(state))) {
      return more;
    }
    if (!more && state.getPhase() == Phase.FINISHING && !state.getDeleting()) {
      state.setPhase(Phase.DONE);
      output.status(state, List.of());
      catalogs.remove(run);
    }
    writer.save();
    if (!more && state.getDeleting()) {
      more = !writer.deleteSome();
    }
    commit.accept(changes);
    return more;
  }

  /** All that publishing windows can change. */
  private static List<Object> published(RunState state) {
    return List.of(
        state.getNextWindow(),
        state.getNextSender(),
        state.getPublishedWindowNs(),
        state.getWithdrawing(),
        state.getFailure() == null);
  }

  /**
   * Gives true if no window is left. A failure costs the run its windows, and stops nothing else.
   */
  private boolean publishWindows(RunState state, StoredRun stored) {
    if (state.getFailure() != null && !state.getDeleting()) {
      return true;
    }
    try {
      // Withdrawing needs no names, and theirs may be the keys that are already gone.
      Catalog catalog = state.getDeleting() ? new Catalog() : names(state, stored).catalog();
      return output.windows(state, stored, catalog);
    } catch (KafkaException | UncheckedIOException e) {
      throw e;
    } catch (RuntimeException | OutOfMemoryError e) {
      fail(state, e);
      return true;
    }
  }

  /**
   * A batch that cannot be read is set aside. One that can be read and not processed fails its run,
   * which from then on only follows its sources to their end. A failure of the host itself, of
   * Kafka or of the file, is passed on.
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
    } catch (KafkaException | UncheckedIOException e) {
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
    output.status(state, source == null ? state.getSources() : List.of(source.source()));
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
    } catch (KafkaException | UncheckedIOException e) {
      throw e;
    } catch (RuntimeException e) {
      throw new DamagedBatchException(e);
    }
    Rows messages = analysis.run(mostWaiting);
    output.checkSize(changes);
    output.messages(state, messages, names.catalog());
    if (batch.getSentMs() != null) {
      writer.noteBacklog(batch.getSentMs());
    }
    writer.save();
    commit.accept(changes);
    try {
      output.correctWindows(state, stored, names.catalog(), messages);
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
    Output.beginWithdrawingWindows(state);
    output.withdraw(state);
    catalogs.remove(state.getRun());
    save(state);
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
