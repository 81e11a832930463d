package io.echogram.processor.store;

import io.echogram.analysis.run.NoSuchRunException;
import io.echogram.analysis.run.RunNaming;
import io.echogram.analysis.run.RunView;
import io.echogram.analysis.run.SharedResults;
import io.echogram.schemas.avro.Phase;
import io.echogram.schemas.avro.RunState;
import java.lang.ref.SoftReference;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Supplier;

/** The runs in a set of partitions, wherever those are. */
public final class Runs {
  /** Longer than a batch takes. */
  private static final long FRESH_MS = 5000;

  private record Finished(
      long startedMs,
      long digest,
      long detailFrom,
      int anomalies,
      SoftReference<RunNaming> naming) {}

  private record Running(long startedMs, SharedResults results) {}

  private final Supplier<List<Partition>> partitions;
  private final Map<String, Finished> catalogs = new ConcurrentHashMap<>();
  private final Map<String, Running> running = new ConcurrentHashMap<>();

  /** A name is here once for each deletion that this process waits for. */
  private final List<String> deleting = new CopyOnWriteArrayList<>();

  /**
   * @param partitions gives every partition once, in order, or throws
   */
  public Runs(Supplier<List<Partition>> partitions) {
    this.partitions = partitions;
  }

  public List<Partition> partitions() {
    return partitions.get();
  }

  /** Every run, by name. */
  public List<RunView> all() {
    List<Partition> stores = partitions.get();
    TreeSet<String> names = new TreeSet<>();
    stores.forEach(store -> StoredRun.all(store).forEach(state -> names.add(state.getRun())));
    catalogs.keySet().retainAll(names);
    running.keySet().retainAll(names);
    List<RunView> runs = new ArrayList<>();
    for (String name : names) {
      try {
        runs.add(open(name, stores));
      } catch (NoSuchRunException e) {
        // It is being deleted, or has only just begun.
      }
    }
    return runs;
  }

  /**
   * A run exists while every partition has it. With fewer, its first batch is still on its way or
   * its deletion has begun, and either way they hold only a part of its rows.
   */
  public RunView open(String name) {
    return open(name, partitions.get());
  }

  /**
   * A fresh view of a run that was opened before, and never of a later one of its name.
   *
   * @param created as {@link RunView#created} gave it
   */
  public RunView reopen(String name, long created) {
    RunView run = open(name);
    if (run.created() != created) {
      throw new NoSuchRunException(name);
    }
    return run;
  }

  /**
   * Has a run removed, or what is left of one. Meanwhile it cannot be opened, since one partition
   * may hold a new run of its name before another has begun to remove the old.
   */
  public void delete(String name, Runnable removal) {
    if (partitions.get().stream().allMatch(store -> new StoredRun(store, name).state().isEmpty())) {
      throw new NoSuchRunException(name);
    }
    deleting.add(name);
    try {
      removal.run();
    } finally {
      deleting.remove(name);
    }
  }

  /**
   * Whether every partition is done with a run. Unlike opening it, this reads none of its names.
   */
  public boolean isDone(String name) {
    return partitions.get().stream()
        .map(store -> new StoredRun(store, name).state())
        .allMatch(state -> state.isPresent() && state.get().getPhase() == Phase.DONE);
  }

  /** How many records on the input and events topics could not be used. */
  public long rejectedRecords() {
    return partitions.get().stream()
        .map(store -> store.get(Keys.rejected()))
        .filter(Objects::nonNull)
        .mapToLong(count -> ByteBuffer.wrap(count).getLong())
        .sum();
  }

  private RunView open(String name, List<Partition> stores) {
    List<RunView.Part> parts = new ArrayList<>();
    for (int number = 0; number < stores.size(); number++) {
      Partition store = stores.get(number);
      RunState state =
          new StoredRun(store, name)
              .state()
              .filter(found -> !found.getDeleting() && !deleting.contains(name))
              .orElseThrow(() -> new NoSuchRunException(name));
      parts.add(new RunView.Part(number, DeletionCheck.open(store, state), state));
    }
    if (parts.stream().map(part -> part.state().getDigest()).distinct().count() > 1) {
      // The first states may be of a run that was replaced before the last were read.
      parts.forEach(RunView.Part::requirePresent);
    }
    boolean finished = parts.stream().allMatch(part -> part.state().getPhase() != Phase.RUNNING);
    return new RunView(
        parts,
        naming(parts, finished),
        finished ? 0 : backlogMs(stores),
        shared(parts.get(0).state(), finished));
  }

  private SharedResults shared(RunState first, boolean finished) {
    if (finished) {
      running.remove(first.getRun());
      return new SharedResults();
    }
    return running
        .compute(
            first.getRun(),
            (name, known) ->
                known != null && known.startedMs() == first.getStartedMs()
                    ? known
                    : new Running(first.getStartedMs(), new SharedResults()))
        .results();
  }

  private static long backlogMs(List<Partition> stores) {
    return stores.stream()
        .map(store -> store.get(Keys.backlog()))
        .filter(Objects::nonNull)
        .map(ByteBuffer::wrap)
        .filter(note -> System.currentTimeMillis() - note.getLong(0) < FRESH_MS)
        .mapToLong(note -> note.getLong(Long.BYTES))
        .max()
        .orElse(0);
  }

  /** A finished run's catalog is shared. A running one's is the view's own, since it grows. */
  private RunNaming naming(List<RunView.Part> parts, boolean finished) {
    RunView.Part lead = RunView.lead(parts);
    RunState state = lead.state();
    Finished known = catalogs.get(state.getRun());
    long detailFrom = finished ? lead.stored().horizon().detailFrom() : 0;
    RunNaming naming =
        finished
                && known != null
                && known.digest() == state.getDigest()
                && known.detailFrom() == detailFrom
                && known.anomalies() == state.getAnomalies().size()
                && known.startedMs() == state.getStartedMs()
            ? known.naming().get()
            : null;
    if (naming == null) {
      naming = new RunNaming(lead, parts, finished);
      if (finished) {
        catalogs.put(
            state.getRun(),
            new Finished(
                state.getStartedMs(),
                state.getDigest(),
                detailFrom,
                state.getAnomalies().size(),
                new SoftReference<>(naming)));
      }
    }
    return naming;
  }
}
