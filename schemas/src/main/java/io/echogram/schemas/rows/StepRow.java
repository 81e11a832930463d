package io.echogram.schemas.rows;

/**
 * Consecutive steps of one lane, the last of which ends at END. Short steps share a row.
 * Partitioned by rank.
 */
public final class StepRow extends RowView<StepRow> {
  private static final int RANK = 0;
  private static final int LANE = 1;
  private static final int SITE = 2;
  private static final int CALLS_PER_STEP = 3;
  public static final int START = 4;
  public static final int END = 5;
  private static final int STEPS = 6;
  private static final int WORK = 7;
  private static final int USUAL = 8;
  public static final int WIDTH = 9;

  public static final IdColumns IDS =
      IdColumns.EMPTY.with(IdKind.CONTAINER, RANK).with(IdKind.LANE, LANE).with(IdKind.SITE, SITE);

  public StepRow(Rows rows) {
    super(rows, WIDTH);
  }

  public int rank() {
    return (int) get(RANK);
  }

  public int lane() {
    return (int) get(LANE);
  }

  /** The call whose entry ends a step. */
  public int site() {
    return (int) get(SITE);
  }

  /** Or {@link io.echogram.schemas.Steps#NAMED}. */
  public int callsPerStep() {
    return (int) get(CALLS_PER_STEP);
  }

  public long start() {
    return get(START);
  }

  public long end() {
    return get(END);
  }

  public long steps() {
    return get(STEPS);
  }

  /** Their time outside communication and polling. */
  public long work() {
    return get(WORK);
  }

  /** How long the loop's steps have lately taken; UNKNOWN after its first. */
  public long usual() {
    return get(USUAL);
  }
}
