package io.echogram.schemas.rows;

/** Something wrong that was seen within one rank. Partitioned by rank. */
public final class FaultRow extends RowView<FaultRow> {
  private static final int RANK = 0;
  public static final int TIME = 1;
  private static final int KIND = 2;
  private static final int SITE = 3;
  private static final int OTHER_SITE = 4;
  private static final int TEXT = 5;
  public static final int WIDTH = 6;

  public static final IdColumns IDS =
      IdColumns.EMPTY
          .with(IdKind.CONTAINER, RANK)
          .with(IdKind.SITE, SITE, OTHER_SITE)
          .with(IdKind.TEXT, KIND, TEXT);

  public FaultRow(Rows rows) {
    super(rows, WIDTH);
  }

  public int rank() {
    return (int) get(RANK);
  }

  /** That of the rank's event before it. */
  public long time() {
    return get(TIME);
  }

  /** The text of a kind of finding. */
  public int kind() {
    return (int) get(KIND);
  }

  /** The call, or NONE. */
  public int site() {
    return (int) get(SITE);
  }

  /** A second call that is involved, or NONE. */
  public int otherSite() {
    return (int) get(OTHER_SITE);
  }

  /** What is wrong; NONE where it repeats a fault of the same kind and sites. */
  public int text() {
    return (int) get(TEXT);
  }
}
