package io.echogram.analysis.fact;

import io.echogram.schemas.rows.IdColumns;
import io.echogram.schemas.rows.IdKind;
import io.echogram.schemas.rows.RowOrder;
import io.echogram.schemas.rows.RowView;
import io.echogram.schemas.rows.Rows;

/** What became of one rank's collective call when it was joined with the others'. */
public final class CollectiveMatchRow extends RowView<CollectiveMatchRow> {
  public static final IdColumns IDS =
      IdColumns.EMPTY
          .with(
              IdKind.CONTAINER,
              CollectiveMatch.RANK,
              CollectiveMatch.ROOT,
              CollectiveMatch.OTHER,
              CollectiveMatch.OTHER_ROOT)
          .with(IdKind.GROUP, CollectiveMatch.COMMUNICATOR)
          .with(IdKind.TEXT, CollectiveMatch.OPERATION, CollectiveMatch.OTHER_OPERATION);

  public static final RowOrder<CollectiveMatchRow> BY_RANK =
      new RowOrder<>(
          CollectiveMatchRow::new,
          CollectiveMatch.RANK,
          CollectiveMatch.END,
          CollectiveMatch.OPERATION);

  public CollectiveMatchRow(Rows rows) {
    super(rows, CollectiveMatch.WIDTH);
  }

  public int kind() {
    return (int) get(CollectiveMatch.KIND);
  }

  public int communicator() {
    return (int) get(CollectiveMatch.COMMUNICATOR);
  }

  public int rank() {
    return (int) get(CollectiveMatch.RANK);
  }

  /** A text id. */
  public int operation() {
    return (int) get(CollectiveMatch.OPERATION);
  }

  public int root() {
    return (int) get(CollectiveMatch.ROOT);
  }

  public long start() {
    return get(CollectiveMatch.START);
  }

  public long end() {
    return get(CollectiveMatch.END);
  }

  /** The member that the kind speaks of, and its call. */
  public int other() {
    return (int) get(CollectiveMatch.OTHER);
  }

  public int otherOperation() {
    return (int) get(CollectiveMatch.OTHER_OPERATION);
  }

  public int otherRoot() {
    return (int) get(CollectiveMatch.OTHER_ROOT);
  }

  public long otherStart() {
    return get(CollectiveMatch.OTHER_START);
  }

  public long otherEnd() {
    return get(CollectiveMatch.OTHER_END);
  }
}
