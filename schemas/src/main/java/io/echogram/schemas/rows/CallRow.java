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

  private static final TimeCategory[] CATEGORIES = TimeCategory.values();
  private static final int CATEGORY_BITS = 3;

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
    return caller() == Values.NONE
        ? Callers.TOP
        : isCategorised() ? get(Call.CALLERS) & (1L << Callers.BITS) - 1 : get(Call.CALLERS);
  }

  /** The value of {@link Call#CALLERS}, whose upper bits hold the two categories. */
  public static long callersWith(long callers, TimeCategory own, TimeCategory outer) {
    return callers
        | (own.ordinal() + 1L) << Callers.BITS
        | (long) outer.ordinal() << (Callers.BITS + CATEGORY_BITS);
  }

  /** An MPI call that is not inside another. */
  public boolean isMpi() {
    return (flags() & Call.MPI) != 0;
  }

  /** False for a call that a release before 0.3.0 recorded, which is either MPI or useful. */
  public boolean isCategorised() {
    return get(Call.CALLERS) >> Callers.BITS > 0;
  }

  /** That of its own time, without the calls within it. */
  public TimeCategory category() {
    return isCategorised()
        ? CATEGORIES[(int) (get(Call.CALLERS) >> Callers.BITS) % (1 << CATEGORY_BITS) - 1]
        : isMpi() ? TimeCategory.MPI : TimeCategory.USEFUL;
  }

  /** That of its caller, or of its lane's time outside all calls. */
  public TimeCategory outerCategory() {
    return isCategorised()
        ? CATEGORIES[(int) (get(Call.CALLERS) >> (Callers.BITS + CATEGORY_BITS))]
        : TimeCategory.USEFUL;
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
