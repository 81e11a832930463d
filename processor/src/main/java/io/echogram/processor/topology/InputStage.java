package io.echogram.processor.topology;

import io.echogram.ingest.events.InputSource;
import io.echogram.processor.core.RunKeeper;
import io.echogram.processor.store.Changes;
import io.echogram.processor.store.InputLog;
import io.echogram.processor.store.InputLog.Progress;
import io.echogram.processor.store.Partition;
import io.echogram.schemas.BadInputException;
import io.echogram.schemas.Limits;
import io.echogram.schemas.avro.EventBatch;
import io.echogram.schemas.avro.InputBatch;
import io.echogram.schemas.wire.AvroCodec;
import io.echogram.schemas.wire.BuiltInRegistry;
import java.util.Arrays;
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
   * @throws BadInputException with nothing changed, if the batch cannot be used
   */
  void accept(InputBatch batch, long nowMs) {
    InputSource.check(batch);
    Changes changes = new Changes(store);
    InputLog log = new InputLog(changes, batch.getRun(), batch.getSourceId());
    Progress progress =
        log.progress()
            .orElse(
                new Progress(batch.getRun(), batch.getSourceId(), batch.getSources(), 0, false, 0));
    byte[] bytes = STORED.encode(batch);
    int checksum = Arrays.hashCode(bytes);
    OptionalInt before = log.checksum(batch.getSequence());
    if (before.isPresent() && before.getAsInt() == checksum) {
      return;
    }
    String fault =
        before.isPresent()
            ? "another batch has come under this number; a new run needs a new name"
            : progress.ended()
                ? "the source has ended"
                : batch.getSequence() < progress.next()
                    ? "it came after the run had gone on without it"
                    : batch.getSources() != progress.sources()
                        ? "earlier batches gave the run " + progress.sources() + " sources"
                        : null;
    if (fault != null) {
      throw new BadInputException(
          "batch %s of the source '%s' of the run '%s': %s"
              .formatted(batch.getSequence(), batch.getSourceId(), batch.getRun(), fault));
    }
    log.add(batch.getSequence(), checksum, bytes);
    boolean early = batch.getSequence() > progress.next();
    log.save(
        at(
            progress,
            progress.next(),
            false,
            early && progress.waitingSinceMs() == 0 ? nowMs : progress.waitingSinceMs()));
    commit.accept(changes);
    if (!early) {
      record(progress, progress.next(), nowMs);
    }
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
      InputBatch batch = STORED.decode(bytes);
      InputSource source = source(batch, log, progress.next());
      for (List<EventBatch> stretch : source.take(batch)) {
        stretch.forEach(each -> each.setAttempt(RunKeeper.INPUT_ATTEMPT));
        output.accept(stretch);
      }
      ended = source.hasEnded();
    }
    if (ended) {
      log.dropBatches();
      sources.remove(List.of(progress.run(), progress.source()));
    }
    boolean waiting = !ended && progress.waitingSinceMs() != 0 && firstFrom(progress, next) >= 0;
    Progress now = at(progress, next, ended, waiting ? nowMs : 0);
    log.save(now);
    commit.accept(changes);
    return now;
  }

  private InputSource source(InputBatch batch, InputLog log, long recorded) {
    List<String> names = List.of(batch.getRun(), batch.getSourceId());
    InputSource known = sources.get(names);
    if (known != null) {
      return known;
    }
    InputSource source = new InputSource(batch, partitions);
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
