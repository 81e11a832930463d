package io.echogram.processor.file;

import io.echogram.processor.store.Changes;
import io.echogram.processor.store.Partition;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BiPredicate;
import java.util.function.Function;
import org.h2.mvstore.Cursor;
import org.h2.mvstore.MVMap;
import org.h2.mvstore.MVStore;
import org.h2.mvstore.MVStoreException;
import org.h2.mvstore.RootReference;
import org.h2.mvstore.type.ByteArrayDataType;
import org.jspecify.annotations.Nullable;

/**
 * A partition's store in a private temporary file. The file loses its name as soon as it is open,
 * so its space comes back however the process ends. Any thread may read while another writes.
 *
 * <p>The keys are on disk too, in a B-tree: a trace can have a key for each unmatched send.
 */
final class TemporaryStore implements Partition, AutoCloseable {
  private static final int CACHE_MB = 8;
  private static final int UNWRITTEN_KB = 4096;

  private final Path folder;
  private final MVStore file;
  private final MVMap<byte[], byte[]> map;

  TemporaryStore(Path folder) {
    this.folder = folder;
    try {
      Path path = Files.createTempFile(folder, "echogram-", ".pages").toAbsolutePath();
      try {
        file =
            new MVStore.Builder()
                .fileName(path.toString())
                .autoCommitDisabled()
                .autoCommitBufferSize(UNWRITTEN_KB)
                .cacheSize(CACHE_MB)
                .cacheConcurrency(1)
                .keysPerPage(16)
                .open();
      } finally {
        Files.delete(path);
      }
    } catch (IOException | MVStoreException e) {
      throw failure(e);
    }
    // Nothing is recovered after a crash, so space can be used again once no reader needs it.
    file.setRetentionTime(0);
    file.setVersionsToKeep(0);
    map =
        file.openMap(
            "runs",
            new MVMap.Builder<byte[], byte[]>()
                .keyType(ByteArrayDataType.INSTANCE)
                .valueType(ByteArrayDataType.INSTANCE));
  }

  /** Readers see all of the changes or none. */
  synchronized void write(Changes changes) {
    try {
      // In the order of their keys, so that no page of the tree is written twice.
      Map<byte[], byte @Nullable []> sorted = new TreeMap<>(Arrays::compareUnsigned);
      changes.drain(sorted::put);
      sorted.forEach(
          (key, value) -> {
            if (value == null) {
              map.remove(key);
            } else {
              map.put(key, value);
            }
          });
    } catch (MVStoreException e) {
      throw failure(e);
    }
  }

  @Override
  public byte @Nullable [] get(byte[] key) {
    return read(snapshot -> map.get(snapshot.root, key));
  }

  @Override
  public void scan(byte[] prefix, BiPredicate<byte[], byte[]> visitor) {
    read(
        snapshot -> {
          Cursor<byte[], byte[]> entries = map.cursor(snapshot, prefix, null, false);
          for (boolean more = true; more && entries.hasNext(); ) {
            byte[] key = entries.next();
            more = startsWith(key, prefix) && visitor.test(key, entries.getValue());
          }
          return null;
        });
  }

  @Override
  public void close() {
    file.closeImmediately();
  }

  private byte @Nullable [] read(
      Function<RootReference<byte[], byte[]>, byte @Nullable []> reader) {
    MVStore.TxCounter inUse;
    RootReference<byte[], byte[]> snapshot;
    synchronized (this) {
      inUse = file.registerVersionUsage();
      snapshot = map.getRoot();
    }
    try {
      return reader.apply(snapshot);
    } catch (MVStoreException e) {
      throw failure(e);
    } finally {
      file.deregisterVersionUsage(inUse);
    }
  }

  private static boolean startsWith(byte[] key, byte[] prefix) {
    return Arrays.equals(key, 0, Math.min(key.length, prefix.length), prefix, 0, prefix.length);
  }

  private UncheckedIOException failure(Exception failure) {
    Throwable root = failure;
    while (root.getCause() != null) {
      root = root.getCause();
    }
    return new UncheckedIOException(
        new IOException(
            "cannot keep a temporary file in "
                + folder
                + " ("
                + (root.getClass() == IOException.class ? root.getMessage() : root)
                + "): make room, or name another folder in ECHOGRAM_JAVA_OPTS=-Djava.io.tmpdir=DIR",
            failure));
  }
}
