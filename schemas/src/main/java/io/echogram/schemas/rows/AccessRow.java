package io.echogram.schemas.rows;

/**
 * One call on a file, or several brief ones from one site. Their time is in the rows of the calls
 * too; this row tells the file and the bytes. Partitioned by rank.
 */
public final class AccessRow {
  public static final int RANK = 0;
  public static final int SITE = 1;

  /** A text id. */
  public static final int FILE = 2;

  /** When the last of them returned. */
  public static final int TIME = 3;

  public static final int READS = 4;
  public static final int READ_BYTES = 5;
  public static final int WRITES = 6;
  public static final int WRITTEN_BYTES = 7;

  /** The time inside them, which may also have opened, flushed or closed the file. */
  public static final int BUSY = 8;

  public static final int WIDTH = 9;

  public static final IdColumns IDS =
      IdColumns.EMPTY.with(IdKind.CONTAINER, RANK).with(IdKind.SITE, SITE).with(IdKind.TEXT, FILE);

  private AccessRow() {}
}
