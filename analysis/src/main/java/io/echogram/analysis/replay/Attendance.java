package io.echogram.analysis.replay;

import io.echogram.schemas.MpiCall;
import io.echogram.schemas.rows.CollectiveRow;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One rank's part in a collective operation. */
public final class Attendance {
  private static final Set<String> WHOLE_BUFFER =
      Stream.of("Bcast", "Reduce", "Allreduce", "Scan", "Exscan")
          .flatMap(name -> Stream.of("MPI_" + name, "MPI_I" + name.toLowerCase(Locale.ROOT)))
          .collect(Collectors.toSet());

  public final Act join;
  public final MpiCall call;

  /** When it was complete. */
  public final long end;

  /** The greater of what it sent and received; UNKNOWN if the trace does not tell. */
  public final long bytes;

  final int communicator;
  final int root;
  @Nullable Round round;

  Attendance(Act join, MpiCall call, CollectiveRow row) {
    this.join = join;
    this.call = call;
    end = row.end();
    bytes = Math.max(row.sentBytes(), row.receivedBytes());
    communicator = row.communicator();
    root = row.root();
  }

  public Round round() {
    return Objects.requireNonNull(round);
  }

  /** The size of one of the messages that carry it out, as a textbook would. */
  public long stepBytes() {

    return Math.max(0, bytes) / (WHOLE_BUFFER.contains(call.name()) ? 1 : round().size());
  }
}
