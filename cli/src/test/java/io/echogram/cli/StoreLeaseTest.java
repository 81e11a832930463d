package io.echogram.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.echogram.processor.store.Partition;
import io.echogram.processor.store.UnavailableException;
import io.echogram.processor.topology.RunTopology;
import io.echogram.processor.topology.StoreLease;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.function.BiPredicate;
import org.apache.kafka.streams.TopologyTestDriver;
import org.apache.kafka.streams.state.Stores;
import org.junit.jupiter.api.Test;

class StoreLeaseTest {
  private static final byte[] KEY = {1};

  /** Goes on answering, as a store does that has been wiped and is being filled again. */
  private static final class Obliging implements Partition {
    @Override
    public byte[] get(byte[] key) {
      return key;
    }

    @Override
    public void scan(byte[] prefix, BiPredicate<byte[], byte[]> visitor) {
      var unused = visitor.test(prefix, prefix);
    }
  }

  @Test
  void aStoreIsNotReadOnceItsTaskHasEndedEvenInTheMiddleOfAScan() {
    Map<Integer, StoreLease> leases = new HashMap<>();
    TopologyTestDriver task =
        new TopologyTestDriver(
            RunTopology.build(
                Replay.CLUSTER, Stores.inMemoryKeyValueStore(RunTopology.STORE), 1, leases));
    Partition store = Objects.requireNonNull(leases.get(0)).guard(new Obliging());
    assertThat(store.get(KEY)).isEqualTo(KEY);

    BiPredicate<byte[], byte[]> endTask =
        (key, value) -> {
          task.close();
          return true;
        };
    assertThatThrownBy(() -> store.scan(KEY, endTask)).isInstanceOf(UnavailableException.class);
    assertThatThrownBy(() -> store.get(KEY)).isInstanceOf(UnavailableException.class);
  }
}
