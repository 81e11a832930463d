package io.echogram.analysis.replay;

import io.echogram.analysis.mpi.Participant;
import io.echogram.schemas.MpiCall;
import io.echogram.schemas.Values;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** One rank's part in a collective operation. */
public final class ReplayedParticipant {

  /** SimGrid's eager limit, and above those of most MPI libraries. */
  public static final long LARGE_BYTES = 1 << 16;

  public final ReplayEvent join;
  public final MpiCall call;

  /** The greater of what it sent and received; UNKNOWN if the trace does not tell. */
  public final long bytes;

  final Participant recorded;
  @Nullable ReplayedCollective collective;

  ReplayedParticipant(ReplayEvent join, MpiCall call, Participant recorded, long bytes) {
    this.join = join;
    this.call = call;
    this.recorded = recorded;
    this.bytes = bytes;
  }

  public ReplayedCollective collective() {
    return Objects.requireNonNull(collective);
  }

  /** NONE if there is none, or the trace does not tell. */
  public int root() {
    return recorded.root();
  }

  /** When it was complete in the recording. */
  public long end() {
    return recorded.end();
  }

  /**
   * Whether it is of a gather, a scatter or a reduction with blocks too large for MPI to buffer.
   */
  public boolean hasLargeBlocks() {
    return bytes >= LARGE_BYTES
        && call.isRootedInBlocks()
        && root() != Values.NONE
        && (root() != join.rank || stepBytes() >= LARGE_BYTES);
  }

  /** The size of one message of a textbook algorithm for this collective. */
  public long stepBytes() {

    return Math.max(0, bytes) / (call.movesWholeBuffer() ? 1 : collective().size());
  }
}
