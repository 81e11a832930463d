package io.echogram.schemas.rows;

/**
 * A span in which a lane did not advance, for as long as makes a stall. With NONE as its lane, one
 * in which its whole process did not run. Partitioned by rank.
 */
public final class PauseRow extends RowView<PauseRow> {
  private static final int RANK = 0;
  private static final int LANE = 1;
  private static final int START = 2;
  private static final int END = 3;
  private static final int SITE = 4;
  private static final int CALLERS = 5;
  private static final int IN_MPI = 6;
  private static final int USUAL = 7;
  public static final int WIDTH = 8;

  public static final IdColumns IDS =
      IdColumns.EMPTY.with(IdKind.CONTAINER, RANK).with(IdKind.LANE, LANE).with(IdKind.SITE, SITE);

  public PauseRow(Rows rows) {
    super(rows, WIDTH);
  }

  public int rank() {
    return (int) get(RANK);
  }

  public int lane() {
    return (int) get(LANE);
  }

  public long start() {
    return get(START);
  }

  public long end() {
    return get(END);
  }

  /** The innermost call that it stayed in longest, or NONE. */
  public int site() {
    return (int) get(SITE);
  }

  public long callers() {
    return get(CALLERS);
  }

  /** Whether it was communicating or polling. */
  public boolean inMpi() {
    return get(IN_MPI) != 0;
  }

  /** How long its steps had taken; UNKNOWN if no loop had been found. */
  public long usual() {
    return get(USUAL);
  }
}
