package io.echogram.schemas.rows;

import io.echogram.schemas.rows.Layout.Reading;

/**
 * A variable's level, or a counter's increase, over a span. Where the spans of a level overlap,
 * they add up. Partitioned by container.
 */
public final class ReadingRow extends RowView<ReadingRow> {
  public static final IdColumns IDS =
      IdColumns.EMPTY
          .with(IdKind.CONTAINER, Reading.CONTAINER)
          .with(IdKind.VARIABLE, Reading.VARIABLE);

  public ReadingRow(Rows rows) {
    super(rows, Reading.WIDTH);
  }

  public int container() {
    return (int) get(Reading.CONTAINER);
  }

  public int variable() {
    return (int) get(Reading.VARIABLE);
  }

  public long start() {
    return get(Reading.START);
  }

  public long end() {
    return get(Reading.END);
  }

  public double value() {
    return real(Reading.VALUE);
  }

  /** Whether it is a counter's increase, and not a level. */
  public boolean isCounter() {
    return get(Reading.COUNTER) != 0;
  }
}
