package io.echogram.cli.load;

import io.echogram.analysis.clock.Clocks;
import io.echogram.analysis.run.RunView;
import io.echogram.ingest.record.RunOptions;
import io.echogram.processor.file.FileHost;
import io.echogram.schemas.avro.RunState;
import java.util.Map;

/** The pass over a trace that finds out how to correct its clocks. */
public final class ClockPass {
  private ClockPass() {}

  /** Nanoseconds to add to each rank's stamps, by its name; empty if the clocks agree. */
  public static Map<String, Long> corrections(Trace trace) {
    try (FileHost host = new FileHost()) {
      return corrections(trace, host);
    }
  }

  private static Map<String, Long> corrections(Trace trace, FileHost host) {
    RunView recorded = read(trace, trace.defaultRunName() + "-clocks", host);
    Map<String, Long> corrections = Clocks.of(recorded).corrections();
    if (!corrections.isEmpty() || recorded.total(RunState::getPendingReceives) == 0) {
      return corrections;
    }
    // SimGrid's receives are never paired with later sends, which hides skew as unmatched ends.
    // Skew is believed only if it explains them all: SimGrid also leaves out ends of its own.
    RunView doubted =
        read(trace.withClockOffsets(RunOptions.CLOCKS_IN_DOUBT), recorded.name() + "-2", host);
    long unmatched = doubted.total(state -> state.getPendingSends() + state.getPendingReceives());
    return unmatched == 0 ? Clocks.of(doubted).corrections() : Map.of();
  }

  private static RunView read(Trace trace, String run, FileHost host) {
    trace.read(run, new FileBatchSink(host));
    return host.runs().open(run);
  }
}
