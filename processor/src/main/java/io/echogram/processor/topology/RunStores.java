package io.echogram.processor.topology;

import io.echogram.processor.store.StoredRun;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.kafka.common.utils.Bytes;
import org.apache.kafka.streams.processor.StateStore;
import org.apache.kafka.streams.processor.StateStoreContext;
import org.apache.kafka.streams.state.KeyValueBytesStoreSupplier;
import org.apache.kafka.streams.state.KeyValueStore;
import org.apache.kafka.streams.state.internals.RocksDBStore;

/** Makes an instance's RocksDB stores, active and standby, and gives back their unused space. */
public final class RunStores implements KeyValueBytesStoreSupplier {
  private final class Store extends RocksDBStore {
    Store() {
      super(RunTopology.STORE, metricsScope());
    }

    @Override
    public void init(StateStoreContext context, StateStore root) {
      super.init(context, root);
      watched.put(this, new Watch(new Compaction(this), runs()));
    }

    Set<Run> runs() {
      Set<Run> runs = new HashSet<>();
      StoredRun.all(new LocalPartition(this))
          .forEach(state -> runs.add(new Run(state.getRun(), state.getStartedMs())));
      return runs;
    }

    @Override
    public synchronized void close() {
      Watch watch = watched.remove(this);
      if (watch != null) {
        watch.compaction().stop();
      }
      super.close();
    }
  }

  /** A name can be used again after its run is deleted. */
  private record Run(String name, long startedMs) {}

  private record Watch(Compaction compaction, Set<Run> seen) {}

  private final ConcurrentHashMap<Store, Watch> watched = new ConcurrentHashMap<>();

  @Override
  public String name() {
    return RunTopology.STORE;
  }

  @Override
  public String metricsScope() {
    return "rocksdb";
  }

  @Override
  public KeyValueStore<Bytes, byte[]> get() {
    return new Store();
  }

  /**
   * Compacts each store that has lost a run since the last call, which takes long if it is large. A
   * standby learns of a deletion in no other way.
   */
  public synchronized void compactAfterDeletions() {
    watched.forEach(
        (store, watch) -> {
          Set<Run> present = store.runs();
          if (!present.containsAll(watch.seen())) {
            watch.compaction().run();
            watch.seen().clear();
          }
          watch.seen().addAll(present);
        });
  }
}
