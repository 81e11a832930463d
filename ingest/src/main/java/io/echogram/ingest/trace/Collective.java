package io.echogram.ingest.trace;

import io.echogram.schemas.rows.CompletingCall;
import org.jspecify.annotations.Nullable;

/**
 * One rank's part in a collective operation. A rank's collectives on one communicator are reported
 * in the order they started.
 *
 * @param lane where the call ran; the entry of the MPI call open there, if any, counts as its start
 * @param communicator a group; NONE where the trace does not name it, as in SMPI's
 * @param operation MPI's name for it, such as {@code MPI_Allreduce}
 * @param root a container, or NONE
 * @param blocking false for MPI_Ibarrier and its kin, whose span is not spent waiting
 * @param completing in the call that completed it, unless that is the one open on the lane
 * @param needsAll false if this call may leave early though its kind may not, as with no bytes
 */
public record Collective(
    int container,
    int lane,
    int communicator,
    String operation,
    int root,
    long start,
    long end,
    long sentBytes,
    long receivedBytes,
    boolean blocking,
    @Nullable CompletingCall completing,
    boolean needsAll) {
  public Collective(
      int container,
      int lane,
      int communicator,
      String operation,
      int root,
      long start,
      long end,
      long sentBytes,
      long receivedBytes,
      boolean blocking) {
    this(
        container,
        lane,
        communicator,
        operation,
        root,
        start,
        end,
        sentBytes,
        receivedBytes,
        blocking,
        null,
        true);
  }

  /** The same call, completed at a time. */
  public Collective completed(long time, @Nullable CompletingCall in) {
    return new Collective(
        container,
        lane,
        communicator,
        operation,
        root,
        start,
        time,
        sentBytes,
        receivedBytes,
        blocking,
        in,
        needsAll);
  }
}
