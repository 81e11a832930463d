package io.echogram.processor.topology;

import java.util.Map;
import org.apache.kafka.streams.state.RocksDBConfigSetter;
import org.rocksdb.BlockBasedTableConfig;
import org.rocksdb.Cache;
import org.rocksdb.LRUCache;
import org.rocksdb.Options;

/** Bounds RocksDB's memory and open files. */
public final class StoreTuning implements RocksDBConfigSetter {
  private static final Cache SHARED_CACHE = new LRUCache(16 << 20);

  @Override
  public void setConfig(String store, Options options, Map<String, Object> settings) {
    BlockBasedTableConfig table = (BlockBasedTableConfig) options.tableFormatConfig();
    options.setTableFormatConfig(table.setBlockCache(SHARED_CACHE));
    options.setWriteBufferSize(8 << 20);
    options.setMaxWriteBufferNumber(3);
    // Most values are pages that never change, so rewriting them often gains little.
    options.setLevel0FileNumCompactionTrigger(8);
    options.setMaxOpenFiles(64);
    options.setManifestPreallocationSize(64 << 10);
  }

  @Override
  public void close(String store, Options options) {
    // The cache is shared, and lives as long as the process.
  }
}
