package io.echogram.schemas.rows;

/**
 * One look at a thread's call stack. The time that it stands for is in the rows of its sampled
 * calls; this row tells how well that is founded, and the line. Partitioned by rank.
 */
public final class SampleRow extends RowView<SampleRow> {
  public static final int RANK = 0;

  /** The innermost function, or NONE. */
  public static final int SITE = 1;

  /** See {@link io.echogram.schemas.Callers}. */
  public static final int CALLERS = 2;

  /** The text {@code FILE:LINE} that the function was at, or NONE. */
  public static final int LINE = 3;

  public static final int TIME = 4;

  /** How long the thread was seen to be blocked there; 0 if it was running. */
  public static final int BLOCKED = 5;

  public static final int WIDTH = 6;

  public static final IdColumns IDS =
      IdColumns.EMPTY.with(IdKind.CONTAINER, RANK).with(IdKind.SITE, SITE).with(IdKind.TEXT, LINE);

  public SampleRow(Rows rows) {
    super(rows, WIDTH);
  }

  public int rank() {
    return (int) get(RANK);
  }

  public int site() {
    return (int) get(SITE);
  }

  public long callers() {
    return get(CALLERS);
  }

  public int line() {
    return (int) get(LINE);
  }

  public long time() {
    return get(TIME);
  }

  public long blocked() {
    return get(BLOCKED);
  }
}
