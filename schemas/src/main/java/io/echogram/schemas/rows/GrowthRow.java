package io.echogram.schemas.rows;

/**
 * A span in which a rank's memory grew steadily. A row with the same rank and start, and a later
 * end, replaces it. Partitioned by rank.
 */
public final class GrowthRow extends RowView<GrowthRow> {
  private static final int RANK = 0;
  private static final int START = 1;
  private static final int END = 2;
  private static final int START_BYTES = 3;
  private static final int END_BYTES = 4;
  private static final int BYTES_LEFT = 5;
  private static final int OVER = 6;
  public static final int WIDTH = 7;

  public static final IdColumns IDS = IdColumns.EMPTY.with(IdKind.CONTAINER, RANK);

  public GrowthRow(Rows rows) {
    super(rows, WIDTH);
  }

  public int rank() {
    return (int) get(RANK);
  }

  public long start() {
    return get(START);
  }

  public long end() {
    return get(END);
  }

  public long startBytes() {
    return get(START_BYTES);
  }

  public long endBytes() {
    return get(END_BYTES);
  }

  /** What its node or job had left at the end, or UNKNOWN. */
  public long bytesLeft() {
    return get(BYTES_LEFT);
  }

  /** Whether it had levelled off after its end. */
  public boolean over() {
    return get(OVER) != 0;
  }
}
