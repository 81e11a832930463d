package io.echogram.analysis.run;

import io.echogram.analysis.fact.Fact;
import io.echogram.analysis.measure.Scope;
import java.util.Set;

/**
 * How much of a run's past has been put in order. Both times only move on.
 *
 * @param detailFrom the {@link #DETAIL} before this time may have been dropped
 * @param settledUntil the {@link RivalWaits} of calls entered before this are among the stored
 *     waits
 */
public record Horizon(long detailFrom, long settledUntil) {
  public static final Horizon NONE = new Horizon(Scope.EARLIEST, Scope.EARLIEST);

  /** The facts that --keep drops. All other facts stay, and so do all cells. */
  public static final Set<Fact> DETAIL =
      Set.of(
          Fact.MESSAGES,
          Fact.WAITS,
          Fact.CALLS,
          Fact.COLLECTIVES,
          Fact.TRANSFERS,
          Fact.READINGS,
          Fact.SAMPLES,
          Fact.ACCESSES,
          Fact.MEETINGS,
          Fact.RIVAL_WAITS,
          Fact.COMPLETIONS,
          Fact.STEPS);
}
