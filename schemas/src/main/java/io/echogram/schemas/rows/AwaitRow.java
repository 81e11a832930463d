package io.echogram.schemas.rows;

/** One thing that a call under way is waiting for. Partitioned by rank. */
public final class AwaitRow extends RowView<AwaitRow> {
  public static final IdColumns IDS =
      IdColumns.EMPTY
          .with(IdKind.CONTAINER, Layout.Await.RANK, Layout.Await.PEER)
          .with(IdKind.LANE, Layout.Await.LANE)
          .with(IdKind.GROUP, Layout.Await.COMMUNICATOR);

  public AwaitRow(Rows rows) {
    super(rows, Layout.Await.WIDTH);
  }

  public int rank() {
    return (int) get(Layout.Await.RANK);
  }

  public int lane() {
    return (int) get(Layout.Await.LANE);
  }

  public int kind() {
    return (int) get(Layout.Await.KIND);
  }

  /** NONE for any source; of a collective, the root. */
  public int peer() {
    return (int) get(Layout.Await.PEER);
  }

  /**
   * UNKNOWN for any tag. Of a collective, how many its rank had begun on the communicator before.
   */
  public long tag() {
    return get(Layout.Await.TAG);
  }

  public int communicator() {
    return (int) get(Layout.Await.COMMUNICATOR);
  }
}
