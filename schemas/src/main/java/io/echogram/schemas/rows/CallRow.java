package io.echogram.schemas.rows;

import io.echogram.schemas.Callers;
import io.echogram.schemas.Values;
import io.echogram.schemas.rows.Layout.Call;

/** A call from entry to exit, or any other Paje state. Partitioned by rank. */
public final class CallRow extends RowView<CallRow> {
  public static final IdColumns IDS =
      IdColumns.EMPTY
          .with(IdKind.CONTAINER, Call.RANK)
          .with(IdKind.LANE, Call.LANE)
          .with(IdKind.SITE, Call.SITE, Call.CALLER);

  /** By start, and within a lane in the order of entry. */
  public static final RowOrder<CallRow> BY_ENTRY =
      new RowOrder<>(
          CallRow::new, Call.START, Call.LANE, Call.FLAGS, Call.DEPTH, Call.END, Call.SITE);

  public static final RowOrder<CallRow> BY_START_AND_DEPTH =
      new RowOrder<>(
          CallRow::new, Call.START, Call.LANE, Call.DEPTH, Call.END, Call.SITE, Call.FLAGS);

  public CallRow(Rows rows) {
    super(rows, Call.WIDTH);
  }

  public int rank() {
    return (int) get(Call.RANK);
  }

  public int lane() {
    return (int) get(Call.LANE);
  }

  public int site() {
    return (int) get(Call.SITE);
  }

  public long start() {
    return get(Call.START);
  }

  public long end() {
    return get(Call.END);
  }

  public long flags() {
    return get(Call.FLAGS);
  }

  /** The caller's site, from whose exclusive time this call is taken. */
  public int caller() {
    return (int) get(Call.CALLER);
  }

  public int depth() {
    return (int) get(Call.DEPTH);
  }

  /**
   * How many calls it stands for. Polls that found nothing are recorded as one, of their summed
   * length.
   */
  public long calls() {
    return 1 + (get(Call.DEPTH) >>> Integer.SIZE);
  }

  /** UNKNOWN for a nested call that release 0.1.0 recorded. */
  public long callers() {
    return caller() == Values.NONE ? Callers.TOP : get(Call.CALLERS);
  }

  /** An MPI call that is not inside another. */
  public boolean isMpi() {
    return (flags() & Call.MPI) != 0;
  }

  /** The same function is further up the stack. */
  public boolean isRecursive() {
    return (flags() & Call.RECURSIVE) != 0;
  }

  /** Never left: its end is that of its container or of the trace so far. */
  public boolean isUnfinished() {
    return (flags() & Call.UNFINISHED) != 0;
  }

  /** See {@link Call#TURN_SHIFT}. */
  public long turn() {
    return flags() >> Call.TURN_SHIFT;
  }
}
