package io.echogram.analysis.fact;

import io.echogram.schemas.rows.IdColumns;
import io.echogram.schemas.rows.IdKind;
import io.echogram.schemas.rows.RowOrder;
import io.echogram.schemas.rows.RowView;
import io.echogram.schemas.rows.Rows;

/** What became of one rank's collective call when it was joined with the others'. */
public final class MeetingRow extends RowView<MeetingRow> {
  public static final IdColumns IDS =
      IdColumns.EMPTY
          .with(IdKind.CONTAINER, Meeting.RANK, Meeting.ROOT, Meeting.OTHER, Meeting.OTHER_ROOT)
          .with(IdKind.GROUP, Meeting.COMMUNICATOR)
          .with(IdKind.TEXT, Meeting.OPERATION, Meeting.OTHER_OPERATION);

  public static final RowOrder<MeetingRow> BY_RANK =
      new RowOrder<>(MeetingRow::new, Meeting.RANK, Meeting.END, Meeting.OPERATION);

  public MeetingRow(Rows rows) {
    super(rows, Meeting.WIDTH);
  }

  public int kind() {
    return (int) get(Meeting.KIND);
  }

  public int communicator() {
    return (int) get(Meeting.COMMUNICATOR);
  }

  public int rank() {
    return (int) get(Meeting.RANK);
  }

  /** A text id. */
  public int operation() {
    return (int) get(Meeting.OPERATION);
  }

  public int root() {
    return (int) get(Meeting.ROOT);
  }

  public long start() {
    return get(Meeting.START);
  }

  public long end() {
    return get(Meeting.END);
  }

  /** The member that the kind speaks of, and its call. */
  public int other() {
    return (int) get(Meeting.OTHER);
  }

  public int otherOperation() {
    return (int) get(Meeting.OTHER_OPERATION);
  }

  public int otherRoot() {
    return (int) get(Meeting.OTHER_ROOT);
  }

  public long otherStart() {
    return get(Meeting.OTHER_START);
  }

  public long otherEnd() {
    return get(Meeting.OTHER_END);
  }
}
