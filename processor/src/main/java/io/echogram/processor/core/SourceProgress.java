package io.echogram.processor.core;

import io.echogram.analysis.run.SourceStates;
import io.echogram.schemas.Digest;
import io.echogram.schemas.avro.Action;
import io.echogram.schemas.avro.EventBatch;
import io.echogram.schemas.avro.Phase;
import io.echogram.schemas.avro.RunState;
import io.echogram.schemas.avro.SourceState;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;

/** Judges a batch against what a partition has of its source, and moves that source on. */
final class SourceProgress {
  enum Verdict {
    NEXT,
    /** The partition has its events, but not the news that they were the last. */
    ONLY_THE_END,
    REPEAT,
    REFUSED
  }

  private final RunState run;
  private final EventBatch batch;
  private final SourceState source;
  private final int index;

  SourceProgress(RunState run, EventBatch batch) {
    this.run = run;
    this.batch = batch;
    List<SourceState> known = run.getSources();
    index =
        IntStream.range(0, known.size())
            .filter(at -> known.get(at).getId().equals(batch.getSourceId()))
            .findFirst()
            .orElse(known.size());
    source =
        index < known.size()
            ? known.get(index)
            : new SourceState(
                batch.getSourceId(),
                false,
                0L,
                0L,
                batch.getFromDigest(),
                0L,
                0L,
                0L,
                0L,
                null,
                List.of(),
                null,
                0L);
  }

  /** The source's place in the partition's state. */
  int index() {
    return index;
  }

  SourceState source() {
    return source;
  }

  Verdict verdict() {
    if (batch.getSources() != run.getExpectedSources()
        || index >= run.getExpectedSources()
        || batch.getFingerprint() != run.getFingerprint()
        || batch.getWindowNs() != run.getWindowNs()) {
      return Verdict.REFUSED;
    }
    boolean open = run.getPhase() == Phase.RUNNING && !source.getEnded();
    boolean last = batch.getAction() == Action.FINISH;
    boolean follows =
        batch.getFromPosition() == source.getPosition()
            && batch.getFromDigest() == source.getDigest();
    if (open && (follows || isFirstInputAfterUpgrade())) {
      return Verdict.NEXT;
    }
    if (batch.getToPosition() == source.getPosition()
        && batch.getToDigest() == source.getDigest()
        && (open || source.getEnded())) {
      return open && last ? Verdict.ONLY_THE_END : Verdict.REPEAT;
    }
    // An earlier batch is a repeat, or from a trace that will be refused when it gets this far.
    return batch.getToPosition() >= source.getPosition() || last ? Verdict.REFUSED : Verdict.REPEAT;
  }

  /**
   * The input stage rebuilds a source with this release's positions and digests. It sends each
   * batch once and in order, so its next one follows what an earlier release has stored.
   */
  private boolean isFirstInputAfterUpgrade() {
    return batch.getAttempt() == RunKeeper.INPUT_ATTEMPT
        && source.getAttempt() == RunKeeper.INPUT_ATTEMPT
        && Digest.isCurrent(batch.getFromDigest())
        && !Digest.isCurrent(source.getDigest());
  }

  void advance() {
    long now = System.currentTimeMillis();
    boolean heartbeat =
        batch.getAction() == Action.APPEND
            && index < run.getSources().size()
            && batch.getToPosition() == source.getPosition()
            && batch.getEvents() == source.getEvents();
    if (!heartbeat) {
      run.setUpdatedMs(now);
    }
    if (index == run.getSources().size()) {
      run.getSources().add(source);
    }
    source.setEnded(batch.getAction() == Action.FINISH);
    source.setAttempt(batch.getAttempt());
    source.setPosition(batch.getToPosition());
    source.setDigest(batch.getToDigest());
    source.setEvents(batch.getEvents());
    source.setStartNs(batch.getStartNs());
    source.setWatermarkNs(batch.getWatermarkNs());
    source.setReachedNs(Objects.requireNonNullElse(batch.getReachedNs(), batch.getWatermarkNs()));
    source.setProgress(batch.getProgress());
    source.setAnomalies(batch.getAnomalies());
    source.setSentMs(batch.getSentMs());
    source.setHeardMs(now);
    run.setAttempt(batch.getAttempt());
    SourceStates.gather(run);
    if (run.getSources().stream().filter(SourceState::getEnded).count()
        == run.getExpectedSources()) {
      run.setPhase(Phase.FINISHING);
    }
  }

  /** Ends a run without the sources that have not ended. */
  static void abandon(RunState run) {
    run.setAbandoned(true);
    run.setPhase(Phase.FINISHING);
    run.setUpdatedMs(System.currentTimeMillis());
    SourceStates.gather(run);
  }
}
