package io.echogram.ingest.trace;

import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The physical network under a run. Problems are told to the sink as anomalies. */
public interface Network {
  /**
   * One physical link, or one direction of it where the platform splits them.
   *
   * @param shared false where the capacity caps each flow and not their sum
   */
  record Link(String name, double bytesPerSecond, double latencySeconds, boolean shared) {}

  /** Told of the run's command line, where the trace has it, before any rank is placed. */
  default void startedBy(String command) {}

  /** Likewise told of the trace's file. */
  default void recordedIn(Path trace) {}

  /**
   * The host of a rank, or null if it has none on this platform.
   *
   * @param worldRank NONE where the trace does not number its ranks
   * @param parent the name of the container that holds the rank
   */
  @Nullable String host(String rank, int worldRank, @Nullable String parent, TraceSink sink);

  /** The links from one host to another, in order; empty if there are none to count. */
  List<Link> route(String from, String to, TraceSink sink);
}
