package io.echogram.schemas.rows;

/**
 * A span in which a lane's steps took longer than before. A row with the same lane and start, and a
 * later end, replaces it. Times other than START and END are for one step. Partitioned by rank.
 */
public final class SlowdownRow extends RowView<SlowdownRow> {
  private static final int RANK = 0;
  private static final int LANE = 1;
  private static final int MARKER = 2;
  private static final int START = 3;
  private static final int END = 4;
  private static final int OVER = 5;
  private static final int USUAL = 6;
  private static final int STEP = 7;
  private static final int MORE_COMPUTING = 8;
  private static final int MORE_IO = 9;
  private static final int USUAL_STARVED = 10;
  private static final int STARVED = 11;
  private static final int SITE = 12;
  private static final int IO_SITE = 13;
  private static final int MPI_SITE = 14;
  public static final int WIDTH = 15;

  public static final IdColumns IDS =
      IdColumns.EMPTY
          .with(IdKind.CONTAINER, RANK)
          .with(IdKind.LANE, LANE)
          .with(IdKind.SITE, MARKER, SITE, IO_SITE, MPI_SITE);

  public SlowdownRow(Rows rows) {
    super(rows, WIDTH);
  }

  public int rank() {
    return (int) get(RANK);
  }

  public int lane() {
    return (int) get(LANE);
  }

  /** The site that marks the loop's steps. */
  public int marker() {
    return (int) get(MARKER);
  }

  public long start() {
    return get(START);
  }

  public long end() {
    return get(END);
  }

  /** Whether the steps had changed again at its end. */
  public boolean over() {
    return get(OVER) != 0;
  }

  public long usual() {
    return get(USUAL);
  }

  public long step() {
    return get(STEP);
  }

  public long moreComputing() {
    return get(MORE_COMPUTING);
  }

  public long moreIo() {
    return get(MORE_IO);
  }

  public long usualStarved() {
    return get(USUAL_STARVED);
  }

  public long starved() {
    return get(STARVED);
  }

  /** The function whose own time rose most, or NONE. */
  public int site() {
    return (int) get(SITE);
  }

  /** Likewise among the calls of I/O. */
  public int ioSite() {
    return (int) get(IO_SITE);
  }

  /** Likewise among those that communicate. */
  public int mpiSite() {
    return (int) get(MPI_SITE);
  }
}
