package io.echogram.analysis.fact;

import io.echogram.schemas.rows.IdColumns;
import io.echogram.schemas.rows.IdKind;
import io.echogram.schemas.rows.RowOrder;
import io.echogram.schemas.rows.RowView;
import io.echogram.schemas.rows.Rows;

/** A stored wait: RANK could not go on from START to END because of CAUSE. */
public final class WaitRow extends RowView<WaitRow> {
  public static final IdColumns IDS =
      IdColumns.EMPTY.with(IdKind.CONTAINER, Wait.RANK, Wait.CAUSE).with(IdKind.SITE, Wait.SITE);

  public static final RowOrder<WaitRow> BY_END = new RowOrder<>(WaitRow::new, Wait.END);

  public WaitRow(Rows rows) {
    super(rows, Wait.WIDTH);
  }

  public int kind() {
    return (int) get(Wait.KIND);
  }

  public int rank() {
    return (int) get(Wait.RANK);
  }

  public int cause() {
    return (int) get(Wait.CAUSE);
  }

  public long start() {
    return get(Wait.START);
  }

  public long end() {
    return get(Wait.END);
  }

  /** The call that waited, or NONE; for a collective, the text id of its operation. */
  public int site() {
    return (int) get(Wait.SITE);
  }
}
