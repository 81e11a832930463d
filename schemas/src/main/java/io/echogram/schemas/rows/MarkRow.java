package io.echogram.schemas.rows;

import io.echogram.schemas.rows.Layout.Mark;

/** A Paje event without duration; type and value are text ids. Partitioned by container. */
public final class MarkRow extends RowView<MarkRow> {
  public static final IdColumns IDS =
      IdColumns.EMPTY
          .with(IdKind.CONTAINER, Mark.CONTAINER)
          .with(IdKind.TEXT, Mark.TYPE, Mark.VALUE);

  public static final RowOrder<MarkRow> BY_TIME =
      new RowOrder<>(MarkRow::new, Mark.TIME, Mark.CONTAINER, Mark.TYPE, Mark.VALUE);

  public MarkRow(Rows rows) {
    super(rows, Mark.WIDTH);
  }

  public int container() {
    return (int) get(Mark.CONTAINER);
  }

  public int type() {
    return (int) get(Mark.TYPE);
  }

  public int value() {
    return (int) get(Mark.VALUE);
  }

  public long time() {
    return get(Mark.TIME);
  }
}
