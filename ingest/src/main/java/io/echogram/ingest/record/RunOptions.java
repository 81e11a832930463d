package io.echogram.ingest.record;

import io.echogram.ingest.trace.Network;
import io.echogram.schemas.RunNames;
import io.echogram.schemas.Source;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * How to turn one trace into a run.
 *
 * @param source the trace's name, for positions in messages
 * @param windowNanos 0 lets the width follow the run's length
 * @param clockOffsets nanoseconds to add to each rank's stamps, by its name
 * @param speed trace seconds per second; 0 for as fast as can be
 * @param batchRows the most rows in one partition's batch
 * @param writer which of the run's sources the trace is
 * @param step the function, block or {@code FILE:LINE} that marks a step; null to look for one
 */
public record RunOptions(
    String run,
    String source,
    long windowNanos,
    @Nullable Network network,
    Map<String, Long> clockOffsets,
    double speed,
    int batchRows,
    Source writer,
    @Nullable String step) {

  /** Large enough that Kafka's cost per record and the store's per write no longer show. */
  public static final int BATCH_ROWS = 1 << 16;

  /**
   * Offsets that move no rank, and deny that the ranks share a clock where the recorder has one.
   */
  public static final Map<String, Long> CLOCKS_IN_DOUBT = Map.of("", 0L);

  public RunOptions {
    RunNames.check(run);
  }
}
