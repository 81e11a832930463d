package io.echogram.processor.topology;

import io.echogram.processor.store.Keys;
import io.echogram.processor.store.StoredRun;
import io.echogram.schemas.avro.RunState;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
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

    /** Each with how many of its pages have been dropped. */
    Map<Run, Long> runs() {
      Map<Run, Long> runs = new HashMap<>();
      LocalPartition partition = new LocalPartition(this);
      for (RunState state : StoredRun.all(partition)) {
        runs.put(
            new Run(state.getRun(), state.getStartedMs()),
            new StoredRun(partition, state.getRun()).trimmed().freed());
      }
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

  private record Watch(Compaction compaction, Map<Run, Long> seen) {}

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
   * Compacts each store that has lost a run since the last call, which takes long if it is large,
   * and the keys of each run that has lost detail. A standby learns of either in no other way.
   */
  public synchronized void compactAfterDeletions() {
    watched.forEach(
        (store, watch) -> {
          Map<Run, Long> present = store.runs();
          if (!present.keySet().containsAll(watch.seen().keySet())) {
            watch.compaction().run(null, null);
          } else {
            present.forEach(
                (run, freed) -> {
                  if (freed > watch.seen().getOrDefault(run, 0L)) {
                    byte[] keys = new Keys(run.name()).data();
                    watch
                        .compaction()
                        .run(keys, Objects.requireNonNull(LocalPartition.after(keys)).get());
                  }
                });
          }
          watch.seen().clear();
          watch.seen().putAll(present);
        });
  }
}
