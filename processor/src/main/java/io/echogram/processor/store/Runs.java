package io.echogram.processor.store;

import io.echogram.analysis.run.Catalog;
import io.echogram.analysis.run.NoSuchRunException;
import io.echogram.analysis.run.RunView;
import io.echogram.schemas.avro.Phase;
import io.echogram.schemas.avro.RunState;
import java.lang.ref.SoftReference;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;

/** The runs in a set of partitions, wherever those are. */
public final class Runs {
  private record Finished(long digest, SoftReference<Catalog> catalog) {}

  private final Supplier<List<Partition>> partitions;
  private final Map<String, Finished> catalogs = new ConcurrentHashMap<>();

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
    List<RunView> runs = new ArrayList<>();
    for (String name : names) {
      try {
        runs.add(open(name, stores));
      } catch (NoSuchRunException e) {
        // It is being deleted.
      }
    }
    return runs;
  }

  public RunView open(String name) {
    return open(name, partitions.get());
  }

  /**
   * Whether every partition is done with a run. Unlike opening it, this reads none of its names.
   */
  public boolean isDone(String name) {
    return partitions.get().stream()
        .map(store -> new StoredRun(store, name).state())
        .allMatch(state -> state.isPresent() && state.get().getPhase() == Phase.DONE);
  }

  /** How many records on the events topic could not be used. */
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
      StoredRun stored = new StoredRun(stores.get(number), name);
      RunState state = stored.state().orElse(null);
      if (state != null) {
        parts.add(new RunView.Part(number, stored, state));
      }
    }
    if (parts.isEmpty() || parts.stream().anyMatch(part -> part.state().getDeleting())) {
      throw new NoSuchRunException(name);
    }
    RunView.Part lead =
        parts.stream()
            .max(
                Comparator.comparingLong((RunView.Part part) -> part.state().getPosition())
                    .thenComparing(part -> part.state().getPhase())
                    .thenComparingLong(part -> part.state().getEvents()))
            .orElseThrow();
    return new RunView(parts, stores.size(), lead.state(), catalog(lead));
  }

  /** A finished run's catalog is shared. A running one's is the view's own, since it grows. */
  private Catalog catalog(RunView.Part part) {
    RunState state = part.state();
    Finished known = catalogs.get(state.getRun());
    Catalog catalog =
        known != null && known.digest() == state.getDigest() ? known.catalog().get() : null;
    if (catalog == null || state.getPhase() == Phase.RUNNING) {
      catalog = new Catalog();
      part.stored().extend(catalog, state);
      if (state.getPhase() != Phase.RUNNING) {
        catalogs.put(state.getRun(), new Finished(state.getDigest(), new SoftReference<>(catalog)));
      }
    }
    return catalog;
  }
}
