package io.echogram.schemas.rows;

import io.echogram.schemas.rows.Layout.Transfer;

/** A one-sided transfer. Partitioned by origin. */
public final class TransferRow extends RowView<TransferRow> {
  public static final IdColumns IDS =
      IdColumns.EMPTY
          .with(IdKind.CONTAINER, Transfer.ORIGIN, Transfer.TARGET)
          .with(IdKind.TEXT, Transfer.KIND);

  public TransferRow(Rows rows) {
    super(rows, Transfer.WIDTH);
  }

  public int origin() {
    return (int) get(Transfer.ORIGIN);
  }

  public int target() {
    return (int) get(Transfer.TARGET);
  }

  /** A text id. */
  public int kind() {
    return (int) get(Transfer.KIND);
  }

  public long time() {
    return get(Transfer.TIME);
  }

  public long bytes() {
    return get(Transfer.BYTES);
  }
}
