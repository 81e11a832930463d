package io.echogram.processor.topology;

import io.echogram.ingest.events.InputSource;
import io.echogram.processor.core.Orders;
import io.echogram.processor.core.RunKeeper;
import io.echogram.processor.store.Changes;
import io.echogram.processor.store.InputLog;
import io.echogram.processor.store.InputLog.Progress;
import io.echogram.processor.store.Partition;
import io.echogram.schemas.BadInputException;
import io.echogram.schemas.Limits;
import io.echogram.schemas.RunNames;
import io.echogram.schemas.Source;
import io.echogram.schemas.anomaly.Anomaly;
import io.echogram.schemas.anomaly.InputAnomalies;
import io.echogram.schemas.avro.EventBatch;
import io.echogram.schemas.avro.InputBatch;
import io.echogram.schemas.wire.AvroCodec;
import io.echogram.schemas.wire.BuiltInRegistry;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.function.Consumer;

/**
 * Turns the batches of the input topic into those of the events topic: each once, in the order of
 * its number. A batch that comes early waits some seconds for those before it.
 */
final class InputStage {
  static final long PATIENCE_MS = 5000;

  /** In the place of a source's next number, once a second execution has used its name. */
  private static final long REUSED = Long.MAX_VALUE;

  private static final int LONGEST_SHOWN = 200;

  /** Others are rebuilt from the store when their next batch comes. */
  private static final int KEPT_SOURCES = 2 * Limits.SOURCES;

  private static final AvroCodec<InputBatch> STORED =
      new AvroCodec<>(InputBatch::new, new BuiltInRegistry(), "");

  private final Partition store;
  private final Consumer<Changes> commit;
  private final Consumer<List<EventBatch>> output;
  private final int partitions;
  private final Map<List<String>, InputSource> sources = new LinkedHashMap<>(16, 0.75f, true);

  InputStage(
      Partition store,
      Consumer<Changes> commit,
      Consumer<List<EventBatch>> output,
      int partitions) {
    this.store = store;
    this.commit = commit;
    this.output = output;
    this.partitions = partitions;
  }

  /**
   * @throws BadInputException if the batch is rejected, which its run is told too
   */
  void accept(InputBatch batch, long nowMs) {
    RunNames.check(batch.getRun());
    checkPlace(batch);
    long sequence = batch.getSequence();
    Changes changes = new Changes(store);
    InputLog log = new InputLog(changes, batch.getRun(), batch.getSourceId());
    Progress progress =
        log.progress()
            .orElse(
                new Progress(batch.getRun(), batch.getSourceId(), batch.getSources(), 0, false, 0));
    byte[] bytes = STORED.encode(batch);
    int checksum = Arrays.hashCode(bytes);
    OptionalInt before = log.checksum(sequence);
    if (before.isPresent() && before.getAsInt() == checksum) {
      return;
    } else if (before.isPresent() || progress.next() == REUSED) {
      throw anotherExecution(batch, progress);
    } else if (progress.ended() || sequence < progress.next()) {
      throw rejected(
          batch,
          InputAnomalies.STRAY_BATCH,
          progress.ended()
              ? "the source has ended"
              : "it came after the run had gone on without it");
    }
    // A bad batch waits as an early one does, so that a good one can still take its place.
    String fault = InputSource.fault(batch, progress.sources());
    byte[] replaced = log.batch(sequence);
    if (fault == null) {
      log.add(sequence, checksum, bytes);
    } else {
      log.addReplaceable(sequence, bytes);
    }
    boolean waits = fault != null || sequence > progress.next();
    log.save(
        at(
            progress,
            progress.next(),
            false,
            waits && progress.waitingSinceMs() == 0 ? nowMs : progress.waitingSinceMs()));
    commit.accept(changes);
    if (fault != null) {
      throw refusal(batch, fault);
    } else if (!waits) {
      record(progress, progress.next(), nowMs);
    }
    if (replaced != null) {
      String was = InputSource.fault(STORED.decode(replaced), progress.sources());
      tellRun(batch, InputAnomalies.MENDED_BATCH, String.valueOf(was));
    }
  }

  private void checkPlace(InputBatch batch) {
    try {
      var unused = new Source(batch.getSourceId(), batch.getSources());
    } catch (BadInputException e) {
      tellRun(batch, InputAnomalies.STRAY_BATCH, String.valueOf(e.getMessage()));
      throw e;
    }
    if (batch.getSequence() < 0) {
      throw rejected(batch, InputAnomalies.STRAY_BATCH, "the sequence number is negative");
    }
  }

  /** No later batch can be told from those of the other execution, so the source takes no more. */
  private BadInputException anotherExecution(InputBatch batch, Progress progress) {
    String reason =
        progress.next() == REUSED
            ? "another execution has used this source's name"
            : "another batch has come under this number; a new run needs a new name";
    Changes changes = new Changes(store);
    InputLog log = new InputLog(changes, progress.run(), progress.source());
    if (progress.ended()) {
      tellRun(batch, InputAnomalies.NAME_REUSED, reason);
    } else {
      send(source(progress, log).abort(batch.getSequence(), reason));
      forget(progress, log);
    }
    log.save(at(progress, REUSED, true, 0));
    commit.accept(changes);
    return refusal(batch, reason);
  }

  private BadInputException rejected(InputBatch batch, Anomaly kind, String reason) {
    tellRun(batch, kind, reason);
    return refusal(batch, reason);
  }

  private static BadInputException refusal(InputBatch batch, String reason) {
    return new BadInputException(
        "batch %s of the source '%s' of the run '%s': %s"
            .formatted(batch.getSequence(), batch.getSourceId(), batch.getRun(), reason));
  }

  /** Notes a rejection on the run, if there is one, and not on one of its sources. */
  private void tellRun(InputBatch batch, Anomaly kind, String reason) {
    String source = batch.getSourceId();
    EventBatch notice = Orders.labels(batch.getRun(), Map.of());
    notice.setAnomalies(
        List.of(
            kind.count(
                1,
                InputSource.position(
                    source.substring(0, Math.min(source.length(), LONGEST_SHOWN)),
                    batch.getSequence()),
                "the batch was rejected: " + reason)));
    send(List.of(Collections.nCopies(partitions, notice)));
  }

  private void send(List<List<EventBatch>> stretches) {
    for (List<EventBatch> stretch : stretches) {
      stretch.forEach(each -> each.setAttempt(RunKeeper.INPUT_ATTEMPT));
      output.accept(stretch);
    }
  }

  private void forget(Progress progress, InputLog log) {
    log.dropBatches();
    sources.remove(List.of(progress.run(), progress.source()));
  }

  /**
   * Goes on without the batches that have been missed for too long. Gives true if some still are.
   */
  boolean stopWaiting(long nowMs) {
    for (Progress progress : InputLog.all(store)) {
      if (progress.waitingSinceMs() != 0 && nowMs - progress.waitingSinceMs() >= PATIENCE_MS) {
        // All that are missing now have had their time.
        for (Progress at = progress; at.waitingSinceMs() != 0; ) {
          at = record(at, firstFrom(at, at.next()), nowMs);
        }
      }
    }
    return InputLog.all(store).stream().anyMatch(progress -> progress.waitingSinceMs() != 0);
  }

  void delete(String run) {
    Changes changes = new Changes(store);
    InputLog.delete(changes, run);
    commit.accept(changes);
    sources.keySet().removeIf(names -> names.get(0).equals(run));
  }

  /** Records a stored batch and those that follow it without a gap. */
  private Progress record(Progress progress, long first, long nowMs) {
    Changes changes = new Changes(store);
    InputLog log = new InputLog(changes, progress.run(), progress.source());
    long next = first;
    boolean ended = false;
    for (byte[] bytes = log.batch(next); bytes != null && !ended; bytes = log.batch(++next)) {
      InputSource source = source(progress, log);
      send(source.take(STORED.decode(bytes)));
      ended = source.hasEnded();
    }
    if (ended) {
      forget(progress, log);
    }
    boolean waiting = !ended && progress.waitingSinceMs() != 0 && firstFrom(progress, next) >= 0;
    Progress now = at(progress, next, ended, waiting ? nowMs : 0);
    log.save(now);
    commit.accept(changes);
    return now;
  }

  private InputSource source(Progress progress, InputLog log) {
    long recorded = progress.next();
    List<String> names = List.of(progress.run(), progress.source());
    InputSource known = sources.get(names);
    if (known != null) {
      return known;
    }
    InputSource source =
        new InputSource(
            progress.run(), new Source(progress.source(), progress.sources()), partitions);
    log.batches(
        (sequence, bytes) -> {
          if (sequence < recorded) {
            source.take(STORED.decode(bytes));
          }
          return sequence < recorded;
        });
    sources.put(names, source);
    if (sources.size() > KEPT_SOURCES) {
      sources.remove(sources.keySet().iterator().next());
    }
    return source;
  }

  /** The number of the first stored batch from this one on, or -1. */
  private long firstFrom(Progress progress, long from) {
    long[] found = {-1};
    new InputLog(new Changes(store), progress.run(), progress.source())
        .batches(
            (sequence, bytes) -> {
              found[0] = sequence >= from ? sequence : -1;
              return sequence < from;
            });
    return found[0];
  }

  private static Progress at(Progress progress, long next, boolean ended, long waitingSinceMs) {
    return new Progress(
        progress.run(), progress.source(), progress.sources(), next, ended, waitingSinceMs);
  }
}
