package io.echogram.processor.store;

import io.echogram.analysis.run.NoSuchRunException;
import io.echogram.schemas.avro.RunState;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BiPredicate;
import org.jspecify.annotations.Nullable;

/**
 * A partition as a query of one run reads it. Each read throws {@link NoSuchRunException} once the
 * run's deletion has begun, also if a new run has taken its name since.
 *
 * <p>A deletion marks the run's state before it removes any key. So a read was of the whole run if
 * the state is still unmarked after it.
 */
final class OpenedRun implements Partition {
  private final Partition store;
  private final String run;
  private final long startedMs;
  private final byte[] stateKey;

  /** The latest state that was found good. An equal one need not be decoded. */
  private volatile byte @Nullable [] checked;

  OpenedRun(Partition store, RunState state) {
    this.store = store;
    run = state.getRun();
    startedMs = state.getStartedMs();
    stateKey = new Keys(run).state();
  }

  @Override
  public byte @Nullable [] get(byte[] key) {
    byte[] value = store.get(key);
    check(Arrays.equals(key, stateKey) ? value : store.get(stateKey));
    return value;
  }

  /** A scan is as of one moment, so one check covers it, before the visitor sees anything. */
  @Override
  public void scan(byte[] prefix, BiPredicate<byte[], byte[]> visitor) {
    AtomicBoolean begun = new AtomicBoolean();
    store.scan(
        prefix,
        (key, value) -> {
          if (!begun.getAndSet(true)) {
            check(store.get(stateKey));
          }
          return visitor.test(key, value);
        });
    if (!begun.get()) {
      check(store.get(stateKey));
    }
  }

  private void check(byte @Nullable [] stored) {
    if (stored == null) {
      throw new NoSuchRunException(run);
    }
    if (!Arrays.equals(stored, checked)) {
      RunState state = StoredRun.STATES.decode(stored);
      if (state.getDeleting() || state.getStartedMs() != startedMs) {
        throw new NoSuchRunException(run);
      }
      checked = stored;
    }
  }
}
