package io.echogram.schemas;

import java.util.regex.Pattern;

/** What the recorder and the analyses agree on about a program's steps. */
public final class Steps {
  /** The block that {@code echogram_step()} records. */
  public static final String MARKER = "echogram_step";

  /** The key of the run's property that holds {@code --step}. */
  public static final String PROPERTY = "step";

  /** In the place of the calls per step, for a marker that the user has named. */
  public static final int NAMED = 0;

  /**
   * The collector reads a rank's memory every second or sooner, unless its process does not run.
   */
  public static final long FROZEN_NS = 5_000_000_000L;

  private static final long LEAST_STALL_NS = 10_000_000_000L;
  private static final int STEPS_PER_STALL = 30;

  /**
   * Besides the gets, the catalogue's other calls that reach another rank or a file, or begin MPI.
   */
  private static final Pattern REMOTE =
      Pattern.compile("MPI_(Init.*|File_.*|Win_(?!test|sync).*|Fetch_and_op|Compare_and_swap)");

  private Steps() {}

  /** Whether a call shows that its rank advances. Polls and queries such as MPI_Wtime do not. */
  public static boolean advances(MpiCall call) {
    return call.kind() == MpiCall.Kind.OTHER
        ? call.isGet() || REMOTE.matcher(call.name()).matches()
        : call.isMpi() && !call.kind().isPoll();
  }

  /**
   * How long a rank must not advance to be stalled.
   *
   * @param usualStep UNKNOWN where no loop has been found
   */
  public static long stallAfter(long usualStep) {
    return usualStep == Values.UNKNOWN
        ? 3 * LEAST_STALL_NS
        : Math.max(LEAST_STALL_NS, STEPS_PER_STALL * Math.min(usualStep, Limits.TIME_NS / 16));
  }
}
