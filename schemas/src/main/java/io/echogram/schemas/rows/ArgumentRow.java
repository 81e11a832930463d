package io.echogram.schemas.rows;

/**
 * One argument of a collective call, written as a checked rank enters it. The row of the role
 * {@link #CALL} is its call's last. Partitioned by rank.
 */
public final class ArgumentRow extends RowView<ArgumentRow> {
  private static final int RANK = 0;
  public static final int TIME = 1;
  private static final int COMMUNICATOR = 2;
  private static final int ORDINAL = 3;
  private static final int SITE = 4;
  private static final int ROLE = 5;
  private static final int PEER = 6;
  private static final int TEXT = 7;
  private static final int BYTES = 8;
  public static final int WIDTH = 9;

  public static final IdColumns IDS =
      IdColumns.EMPTY
          .with(IdKind.CONTAINER, RANK, PEER)
          .with(IdKind.GROUP, COMMUNICATOR)
          .with(IdKind.SITE, SITE)
          .with(IdKind.TEXT, TEXT);

  public static final RowOrder<ArgumentRow> BY_TIME =
      new RowOrder<>(ArgumentRow::new, TIME, RANK, COMMUNICATOR, ORDINAL, ROLE, PEER);

  public static final int GIVES = 0;
  public static final int TAKES = 1;
  public static final int CALL = 2;

  public ArgumentRow(Rows rows) {
    super(rows, WIDTH);
  }

  public int rank() {
    return (int) get(RANK);
  }

  public long time() {
    return get(TIME);
  }

  public int communicator() {
    return (int) get(COMMUNICATOR);
  }

  /** How many collectives the rank had begun on the communicator before. */
  public long ordinal() {
    return get(ORDINAL);
  }

  public int site() {
    return (int) get(SITE);
  }

  public int role() {
    return (int) get(ROLE);
  }

  /** The member that it concerns, or NONE for all; of the call, the root. */
  public int peer() {
    return (int) get(PEER);
  }

  /** A type signature; of the call, the reduction. NONE if there is none. */
  public int text() {
    return (int) get(TEXT);
  }

  public long bytes() {
    return get(BYTES);
  }
}
