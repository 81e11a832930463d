package io.echogram.analysis.fact;

import io.echogram.schemas.Values;
import io.echogram.schemas.rows.IdColumns;
import io.echogram.schemas.rows.IdKind;
import io.echogram.schemas.rows.RowOrder;
import io.echogram.schemas.rows.RowView;
import io.echogram.schemas.rows.Rows;
import io.echogram.schemas.rows.TimeCategory;

/** A stored wait: RANK could not go on from START to END because of CAUSE. */
public final class WaitRow extends RowView<WaitRow> {
  public static final IdColumns IDS =
      Wait.withSite(IdColumns.EMPTY, Wait.SITE, Wait.KIND)
          .with(IdKind.CONTAINER, Wait.RANK, Wait.CAUSE)
          .with(IdKind.SITE, Wait.CALL_SITE);

  public static final RowOrder<WaitRow> BY_END = new RowOrder<>(WaitRow::new, Wait.END);

  public static final RowOrder<WaitRow> BY_CALL =
      new RowOrder<>(
          WaitRow::new, Wait.SINCE, Wait.RANK, Wait.END, Wait.CAUSE, Wait.KIND, Wait.START);

  public WaitRow(Rows rows) {
    super(rows, Wait.WIDTH);
  }

  public int kind() {
    return (int) get(Wait.KIND);
  }

  public int rank() {
    return (int) get(Wait.RANK);
  }

  public int cause() {
    return (int) get(Wait.CAUSE);
  }

  public long start() {
    return get(Wait.START);
  }

  public long end() {
    return get(Wait.END);
  }

  /** The call that waited, or NONE; for a collective, the text id of its operation. */
  public int site() {
    return (int) get(Wait.SITE);
  }

  /** The call that waited; NONE for a collective's wait that release 0.1.0 found. */
  public int callSite() {
    return get(Wait.CALL_SITE) == Values.NONE && !Wait.isInCollective(kind())
        ? site()
        : (int) get(Wait.CALL_SITE);
  }

  /** UNKNOWN if release 0.1.0 recorded the call. */
  public long callers() {
    return get(Wait.CALLERS);
  }

  /** See {@link Wait#SINCE}. */
  public long since() {
    return get(Wait.SINCE) == Values.UNKNOWN ? start() : get(Wait.SINCE);
  }

  /** That of the call that waited. */
  public TimeCategory category() {
    return get(Wait.ON_FILE) == 1 ? TimeCategory.IO : TimeCategory.MPI;
  }

  /** Whether the rank only looked now and then, and worked for nine tenths of the time. */
  public boolean isOverlapped() {
    return end() - start() < (end() - since()) / 10;
  }
}
