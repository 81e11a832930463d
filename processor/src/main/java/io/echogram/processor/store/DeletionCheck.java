package io.echogram.processor.store;

import io.echogram.analysis.run.NoSuchRunException;
import io.echogram.schemas.avro.RunState;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Makes each read of a run throw {@link NoSuchRunException} once its deletion has begun, also if a
 * new run has taken its name since.
 *
 * <p>A deletion marks the run's state before it removes any key. So a read was of the whole run if
 * the state is still unmarked after it.
 */
final class DeletionCheck implements Partition.Check {
  private final String run;
  private final long startedMs;

  /** The latest state that was found good. An equal one need not be decoded. */
  private volatile byte @Nullable [] good;

  private DeletionCheck(RunState opened) {
    run = opened.getRun();
    startedMs = opened.getStartedMs();
  }

  /** What a partition holds of the run that has this state there. */
  static StoredRun open(Partition store, RunState state) {
    String run = state.getRun();
    return new StoredRun(store.checking(new Keys(run).state(), new DeletionCheck(state)), run);
  }

  @Override
  public void accept(byte @Nullable [] stored) {
    if (stored == null) {
      throw new NoSuchRunException(run);
    }
    if (!Arrays.equals(stored, good)) {
      RunState state = StoredRun.STATES.decode(stored);
      if (state.getDeleting() || state.getStartedMs() != startedMs) {
        throw new NoSuchRunException(run);
      }
      good = stored;
    }
  }
}
