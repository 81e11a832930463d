package io.echogram.cli.load;

import io.echogram.analysis.clock.Clocks;
import io.echogram.analysis.run.RunView;
import io.echogram.ingest.record.RunOptions;
import io.echogram.schemas.avro.RunState;
import java.util.Map;
import java.util.function.Function;

/** The pass over a trace that finds out how to correct its clocks. */
public final class ClockPass {
  private ClockPass() {}

  /**
   * Nanoseconds to add to each rank's stamps, by its name; empty if the clocks agree.
   *
   * @param pipeline gives the results of a trace
   */
  public static Map<String, Long> corrections(Trace trace, Function<Trace, RunView> pipeline) {
    RunView recorded = pipeline.apply(trace);
    Map<String, Long> corrections = Clocks.of(recorded).corrections();
    if (!corrections.isEmpty() || recorded.total(RunState::getPendingReceives) == 0) {
      return corrections;
    }
    // SimGrid's receives are never paired with later sends, which hides skew as unmatched ends.
    // Skew is believed only if it explains them all: SimGrid also leaves out ends of its own.
    RunView doubted = pipeline.apply(trace.withClockOffsets(RunOptions.CLOCKS_IN_DOUBT));
    long unmatched = doubted.total(state -> state.getPendingSends() + state.getPendingReceives());
    return unmatched == 0 ? Clocks.of(doubted).corrections() : Map.of();
  }
}
