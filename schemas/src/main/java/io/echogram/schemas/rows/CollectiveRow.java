package io.echogram.schemas.rows;

import io.echogram.schemas.rows.Layout.Collective;
import org.jspecify.annotations.Nullable;

/** One rank's part in a collective. Partitioned by communicator. */
public final class CollectiveRow extends RowView<CollectiveRow> {
  public static final IdColumns IDS =
      CompletingCall.ids(IdColumns.EMPTY, Collective.COMPLETING)
          .with(IdKind.CONTAINER, Collective.RANK, Collective.ROOT)
          .with(IdKind.GROUP, Collective.COMMUNICATOR)
          .with(IdKind.TEXT, Collective.OPERATION);

  public CollectiveRow(Rows rows) {
    super(rows, Collective.WIDTH);
  }

  public int rank() {
    return (int) get(Collective.RANK);
  }

  public int communicator() {
    return (int) get(Collective.COMMUNICATOR);
  }

  /** A text id. */
  public int operation() {
    return (int) get(Collective.OPERATION);
  }

  public long start() {
    return get(Collective.START);
  }

  public long end() {
    return get(Collective.END);
  }

  public int root() {
    return (int) get(Collective.ROOT);
  }

  public long sentBytes() {
    return get(Collective.SENT_BYTES);
  }

  public long receivedBytes() {
    return get(Collective.RECEIVED_BYTES);
  }

  /** The time since the rank's previous send, receive or collective. */
  public long gap() {
    return get(Collective.GAP);
  }

  /** Whether it blocks, and each member may need all others. */
  public boolean isSynchronising() {
    return get(Collective.SYNCHRONISING) != 0;
  }

  /** False for MPI_Ibarrier and the like. */
  public boolean isBlocking() {
    return get(Collective.BLOCKING) != 0;
  }

  /** Null where the trace does not tell. */
  public @Nullable CompletingCall completing() {
    return CompletingCall.read(rows(), row(), Collective.COMPLETING);
  }
}
