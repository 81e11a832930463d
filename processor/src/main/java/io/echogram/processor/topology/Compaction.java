package io.echogram.processor.topology;

import java.lang.reflect.Field;
import org.apache.kafka.streams.errors.ProcessorStateException;
import org.apache.kafka.streams.state.internals.RocksDBStore;
import org.jspecify.annotations.Nullable;
import org.rocksdb.CompactRangeOptions;
import org.rocksdb.RocksDB;
import org.rocksdb.RocksDBException;

/**
 * Compacts a store on request. By itself RocksDB does so only as more is written, and a deletion
 * writes next to nothing. Kafka Streams has no call for it, hence the reflection.
 */
final class Compaction {
  private final RocksDBStore store;
  private final Object using = new Object();
  private @Nullable CompactRangeOptions underWay;
  private boolean stopped;

  Compaction(RocksDBStore store) {
    this.store = store;
  }

  /** Compacts the keys from one to another. Null is the store's beginning or end. */
  void run(byte @Nullable [] from, byte @Nullable [] to) {
    synchronized (using) {
      try (CompactRangeOptions options = new CompactRangeOptions()) {
        try {
          if (announce(options.setExclusiveManualCompaction(false))) {
            RocksDB database = database();
            database.compactRange(database.getDefaultColumnFamily(), from, to, options);
          }
        } finally {
          announce(null);
        }
      } catch (RocksDBException | ReflectiveOperationException e) {
        throw new ProcessorStateException("could not compact " + store.name(), e);
      }
    }
  }

  /** Returns when the database is no longer in use here, and may be closed. */
  void stop() {
    synchronized (this) {
      stopped = true;
      if (underWay != null) {
        underWay.setCanceled(true);
      }
    }
    synchronized (using) {
      // Having the lock is the proof.
    }
  }

  private synchronized boolean announce(@Nullable CompactRangeOptions options) {
    underWay = options;
    return !stopped;
  }

  private RocksDB database() throws ReflectiveOperationException {
    Field field = RocksDBStore.class.getDeclaredField("db");
    field.setAccessible(true);
    return (RocksDB) field.get(store);
  }
}
