package io.echogram.schemas.rows;

import io.echogram.schemas.Values;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * The time that a rank spent in an MPI call until something was complete. What part of it was a
 * wait follows from when the partner came.
 *
 * @param callers see {@link io.echogram.schemas.Callers}
 * @param turn see {@link Layout.Call#TURN_SHIFT}
 * @param shared whether the call may have waited for other things too
 * @param polls those that led up to the call
 */
public record CompletingCall(
    int site,
    long callers,
    long start,
    long turn,
    long end,
    boolean shared,
    @Nullable Polls polls) {
  /**
   * Tests and probes that follow one another.
   *
   * @param site that of the longest
   * @param busy the time inside them
   */
  public record Polls(int site, long callers, long start, long end, long busy) {}

  // The columns that it takes within a row.
  public static final int SITE = 0;
  public static final int CALLERS = 1;
  public static final int START = 2;
  public static final int END = 3;
  private static final int TURN_AND_SHARED = 4;
  private static final int POLL_SITE = 5;
  private static final int POLL_CALLERS = 6;
  private static final int POLL_START = 7;
  private static final int POLL_END = 8;
  private static final int POLL_BUSY = 9;
  public static final int WIDTH = 10;

  /** Adds the ids of a call that begins at a column. */
  public static IdColumns ids(IdColumns others, int first) {
    return others.with(IdKind.SITE, first + SITE, first + POLL_SITE);
  }

  /** Null if the row has none. */
  public static @Nullable CompletingCall read(Rows rows, int row, int first) {
    long[] in = rows.array();
    int at = row * rows.width() + first;
    if (in[at + START] == Values.UNKNOWN) {
      return null;
    }
    Polls polls =
        in[at + POLL_START] == Values.UNKNOWN
            ? null
            : new Polls(
                (int) in[at + POLL_SITE],
                in[at + POLL_CALLERS],
                in[at + POLL_START],
                in[at + POLL_END],
                in[at + POLL_BUSY]);
    return new CompletingCall(
        (int) in[at + SITE],
        in[at + CALLERS],
        in[at + START],
        in[at + TURN_AND_SHARED] >> 1,
        in[at + END],
        (in[at + TURN_AND_SHARED] & 1) == 1,
        polls);
  }

  public static void write(@Nullable CompletingCall completing, long[] out, int at) {
    Arrays.fill(out, at, at + WIDTH, Values.UNKNOWN);
    out[at + SITE] = Values.NONE;
    out[at + POLL_SITE] = Values.NONE;
    if (completing == null) {
      return;
    }
    out[at + SITE] = completing.site;
    out[at + CALLERS] = completing.callers;
    out[at + START] = completing.start;
    out[at + END] = completing.end;
    out[at + TURN_AND_SHARED] = completing.turn << 1 | (completing.shared ? 1 : 0);
    Polls polls = completing.polls;
    if (polls != null) {
      out[at + POLL_SITE] = polls.site;
      out[at + POLL_CALLERS] = polls.callers;
      out[at + POLL_START] = polls.start;
      out[at + POLL_END] = polls.end;
      out[at + POLL_BUSY] = polls.busy;
    }
  }
}
