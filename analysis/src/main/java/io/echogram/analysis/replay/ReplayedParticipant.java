package io.echogram.analysis.replay;

import io.echogram.analysis.mpi.Participant;
import io.echogram.schemas.MpiCall;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** One rank's part in a collective operation. */
public final class ReplayedParticipant {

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

  /** The size of one message of a textbook algorithm for this collective. */
  public long stepBytes() {

    return Math.max(0, bytes) / (call.movesWholeBuffer() ? 1 : collective().size());
  }
}
