package io.echogram.schemas.rows;

/**
 * How one end of a message was made: some bits, and above them the turn of its call. UNKNOWN in
 * what release 0.1.0 recorded.
 */
public final class EndFlags {
  /** A receive that could have taken no other message. Most recorders do not tell. */
  public static final int NAMED = 1;

  public static final int ANY_SOURCE = 2;
  public static final int ANY_TAG = 4;

  /** A receive that was too short. Its bytes are its room. */
  public static final int TRUNCATED = 8;

  /** A receive whose wildcards are those of the probe before it. Only sends can be SMALL. */
  public static final int PROBED = 16;

  /** A send that MPI buffers for its size, as far as is known. */
  public static final int SMALL = 16;

  public static final int SYNCHRONOUS = 32;

  /** A send into the program's own buffer, which never needs its receive. */
  public static final int BUFFERED = 64;

  private static final int TURN_SHIFT = 7;

  private EndFlags() {}

  /**
   * @param turn see {@link Layout.Call#TURN_SHIFT}
   */
  public static long of(int bits, long turn) {
    return turn << TURN_SHIFT | bits;
  }

  /** Whether it has any of the bits. */
  public static boolean is(long endFlags, int bits) {
    return (endFlags & bits) != 0;
  }

  public static long turn(long endFlags) {
    return Math.max(0, endFlags) >> TURN_SHIFT;
  }
}
