package io.echogram.server.monitor;

import io.echogram.analysis.run.Summary;
import io.echogram.server.runs.Verdict;
import java.util.List;
import java.util.Map;

/**
 * What the stores held at one moment.
 *
 * @param takenNanos when, by {@link System#nanoTime}
 * @param watched the running runs that get series of their own
 * @param verdicts of running and recent runs, by name
 */
record Reading(
    long takenNanos,
    long rejectedRecords,
    List<Summary> runs,
    List<Watched> watched,
    Map<String, Verdict> verdicts) {
  record Watched(Summary summary, Health health, List<Link> busiestLinks) {}

  /**
   * @param bytes UNKNOWN if no message has a size
   */
  record Link(String sender, String receiver, long messages, long bytes, double latencyP99S) {}
}
