package io.echogram.processor.file;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.echogram.processor.store.Changes;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TemporaryStoreTest {
  /** Together they are several times what the store holds in memory. */
  private static final int VALUES = 200;

  private static final int VALUE_BYTES = 200_000;

  @TempDir Path folder;

  @Test
  void aScanSeesOneMomentThoughAllIsRewrittenMeanwhile() {
    try (TemporaryStore store = new TemporaryStore(folder)) {
      fill(store, 1);
      List<Integer> seen = new ArrayList<>();

      store.scan(
          new byte[] {7},
          (key, value) -> {
            for (int version = 2; seen.isEmpty() && version <= 4; version++) {
              fill(store, version);
            }
            assertThat(Arrays.equals(value, value(1))).isTrue();
            return seen.add(Byte.toUnsignedInt(key[1]));
          });

      assertThat(seen).hasSize(VALUES).isSorted();
      assertThat(store.get(new byte[] {7, 0})).isEqualTo(value(4));
      assertThat(folder).isEmptyDirectory();
    }
  }

  @Test
  void aFolderThatCannotBeUsedIsNamedWithTheRemedy() {
    assertThatThrownBy(() -> new TemporaryStore(folder.resolve("missing")).close())
        .isInstanceOf(UncheckedIOException.class)
        .hasMessageContainingAll(folder.resolve("missing").toString(), "-Djava.io.tmpdir");
  }

  private static void fill(TemporaryStore store, int version) {
    Changes changes = new Changes(store);
    changes.put(new byte[] {6}, value(0));
    changes.put(new byte[] {8}, value(0));
    for (int number = 0; number < VALUES; number++) {
      changes.put(new byte[] {7, (byte) number}, value(version));
    }
    store.write(changes);
  }

  private static byte[] value(int version) {
    byte[] value = new byte[VALUE_BYTES];
    Arrays.fill(value, (byte) version);
    return value;
  }
}
