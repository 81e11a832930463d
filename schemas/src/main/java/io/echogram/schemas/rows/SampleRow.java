package io.echogram.schemas.rows;

import io.echogram.schemas.rows.Layout.Sample;

/**
 * A variable's level, or a counter's increase, over a span. Where the spans of a level overlap,
 * they add up. Partitioned by container.
 */
public final class SampleRow extends RowView<SampleRow> {
  public static final IdColumns IDS =
      IdColumns.EMPTY
          .with(IdKind.CONTAINER, Sample.CONTAINER)
          .with(IdKind.VARIABLE, Sample.VARIABLE);

  public SampleRow(Rows rows) {
    super(rows, Sample.WIDTH);
  }

  public int container() {
    return (int) get(Sample.CONTAINER);
  }

  public int variable() {
    return (int) get(Sample.VARIABLE);
  }

  public long start() {
    return get(Sample.START);
  }

  public long end() {
    return get(Sample.END);
  }

  public double value() {
    return real(Sample.VALUE);
  }

  /** Whether it is a counter's increase, and not a level. */
  public boolean isCounter() {
    return get(Sample.COUNTER) != 0;
  }
}
