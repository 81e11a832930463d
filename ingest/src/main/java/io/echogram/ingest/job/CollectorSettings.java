package io.echogram.ingest.job;

import java.util.OptionalInt;

/**
 * What a user asks of the collector.
 *
 * @param limit the most bytes for each rank; 0 for no limit
 * @param sampleRate in Hz, or 0 for no samples; empty for the collector's own
 * @param keep the most bytes in a launch's folder before its follower removes records; 0 for no
 *     limit
 */
public record CollectorSettings(long limit, OptionalInt sampleRate, long keep) {
  public static final CollectorSettings DEFAULT = new CollectorSettings(0, OptionalInt.empty(), 0);
}
