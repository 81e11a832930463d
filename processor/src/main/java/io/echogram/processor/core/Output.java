package io.echogram.processor.core;

import io.echogram.analysis.run.Catalog;
import io.echogram.processor.store.Changes;
import io.echogram.processor.store.StoredRun;
import io.echogram.schemas.avro.EventBatch;
import io.echogram.schemas.avro.RunState;
import io.echogram.schemas.avro.SourceState;
import io.echogram.schemas.rows.Rows;
import java.util.List;

/** What a host publishes of a partition's runs, beside storing them. By default, nothing. */
public interface Output {
  Output NONE = new Output() {};

  /** Throws a {@code TooLargeException} if the host could not store these changes. */
  default void checkSize(Changes changes) {}

  /** Publishes all of a batch's messages or none, and counts their records in the state. */
  default void messages(RunState state, Rows messages, Catalog catalog) {}

  /** Publishes some closed windows, or withdraws some. Gives true if none is left. */
  default boolean windows(RunState state, StoredRun stored, Catalog catalog) {
    return true;
  }

  /** Publishes again the windows that these messages came too late for. */
  default void correctWindows(RunState state, StoredRun stored, Catalog catalog, Rows messages) {}

  /** Says how far a run has come, and how far these of its sources. */
  default void status(RunState state, List<SourceState> sources) {}

  /** Tells a batch's sender that it does not continue the run. Gives false if nobody listens. */
  default boolean refusal(EventBatch batch, RunState state) {
    return false;
  }

  /** Withdraws some of the records that {@link #messages} has counted, by their numbers. */
  default void withdrawMessages(RunState state, long from, long to) {}

  /** Withdraws the statuses and messages of a run that is being deleted. */
  default void withdraw(RunState state) {}

  /** Has {@link #windows} withdraw all that it has published, unless it is doing so already. */
  static void beginWithdrawingWindows(RunState state) {
    if (!state.getWithdrawing()) {
      long next = state.getNextWindow();
      state.setWithdrawing(true);
      state.setPublishedUntilWindow(next == Long.MIN_VALUE ? next : next + 1);
      state.setNextWindow(Long.MIN_VALUE);
      state.setNextSender(Long.MIN_VALUE);
    }
  }
}
