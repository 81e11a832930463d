package io.echogram.schemas;

import io.echogram.schemas.rows.EndFlags;

/**
 * Whether a send waits for its receive. These are the MPI standard's communication modes, with the
 * standard mode split by size. Recording, waits, replays and checks all ask here.
 */
public enum SendMode {
  /** MPI_Bsend: it never waits. */
  BUFFERED,
  /** A standard or ready send that is small enough for MPI to buffer it, as far as is known. */
  EAGER,
  /** Any other standard or ready send: MPI may buffer it, or wait for the receive. */
  STANDARD,
  /** MPI_Ssend: it is complete only once its receive has been posted. */
  SYNCHRONOUS;

  /**
   * @param flags see {@link EndFlags}
   */
  public static SendMode of(long flags) {
    if (EndFlags.is(flags, EndFlags.SYNCHRONOUS)) {
      return SYNCHRONOUS;
    }
    if (EndFlags.is(flags, EndFlags.BUFFERED)) {
      return BUFFERED;
    }
    return EndFlags.is(flags, EndFlags.SMALL) ? EAGER : STANDARD;
  }

  /**
   * Whether its data can leave before the receive is posted.
   *
   * @param simulated see {@link RecorderKind.Feature#SIMULATION}
   */
  public boolean flowsAtOnce(boolean simulated) {
    return !simulated && (this == BUFFERED || this == EAGER);
  }

  /**
   * Whether time in the call that completes it can be a wait for the receiver. The eager limit is
   * only an estimate, so a blocking send, which has nothing else to wait for, can wait at any size.
   */
  public boolean canWait(boolean blocking) {
    return this != BUFFERED && (blocking || this != EAGER);
  }

  /**
   * Whether a recorded send depended on its receive. One that was complete before the receive was
   * posted has been buffered, whatever its size.
   *
   * @param begun when the send was entered
   * @param complete when the call that completed it returned
   */
  public boolean neededReceive(boolean blocking, long begun, long posted, long complete) {
    return this == SYNCHRONOUS
        || (canWait(blocking)
            && isPendingAt(posted, complete)
            && (this == EAGER ? posted > begun : complete > begun));
  }

  /** Whether a send that was complete at some time was still pending as its receive was posted. */
  public static boolean isPendingAt(long posted, long complete) {
    return complete >= posted;
  }
}
