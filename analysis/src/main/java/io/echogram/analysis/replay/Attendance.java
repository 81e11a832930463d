package io.echogram.analysis.replay;

import io.echogram.analysis.mpi.Entrant;
import io.echogram.schemas.MpiCall;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** One rank's part in a collective operation. */
public final class Attendance {

  public final Act join;
  public final MpiCall call;

  /** The greater of what it sent and received; UNKNOWN if the trace does not tell. */
  public final long bytes;

  final Entrant recorded;
  @Nullable Round round;

  Attendance(Act join, MpiCall call, Entrant recorded, long bytes) {
    this.join = join;
    this.call = call;
    this.recorded = recorded;
    this.bytes = bytes;
  }

  public Round round() {
    return Objects.requireNonNull(round);
  }

  /** The size of one of the messages that carry it out, as a textbook would. */
  public long stepBytes() {

    return Math.max(0, bytes) / (call.movesWholeBuffer() ? 1 : round().size());
  }
}
