package io.echogram.schemas.rows;

/**
 * What a checked rank does on a window of one-sided communication. An access has a row for each
 * contiguous piece of its target. Partitioned by rank.
 */
public final class WindowRow extends RowView<WindowRow> {
  /** As the collector numbers them, and as they are stored: only append. */
  public enum Event {
    /** The rank's part of a new window, with its displacement unit. */
    HAS_MEMORY,
    IS_DYNAMIC,
    ATTACHES,
    /** MPI_Win_post, for one origin, which is given as the target. */
    EXPOSES,
    /** Completes the rank's accesses to a target, or to all. */
    FLUSHES,
    /** Completes only those that fetch. */
    FLUSHES_LOCALLY,
    /** A call after which the rank may know how far any other has got, as under a lock. */
    LEARNS,
    PUTS,
    GETS,
    ACCUMULATES,
    /** An atomic read, with MPI_NO_OP. */
    FETCHES,
    FETCHES_AND_ACCUMULATES;

    private static final Event[] ALL = values();

    public boolean isAccess() {
      return compareTo(PUTS) >= 0;
    }

    public boolean isAtomic() {
      return compareTo(ACCUMULATES) >= 0;
    }

    public boolean fetches() {
      return this == GETS || this == FETCHES || this == FETCHES_AND_ACCUMULATES;
    }

    public boolean writes() {
      return this == PUTS || this == ACCUMULATES || this == FETCHES_AND_ACCUMULATES;
    }
  }

  /** What has opened the epoch of an access. Numbered like the events. */
  public enum Epoch {
    NONE,
    FENCE,
    START,
    SHARED_LOCK,
    EXCLUSIVE_LOCK;

    private static final Epoch[] ALL = values();
  }

  private static final int RANK = 0;
  public static final int TIME = 1;

  /** Orders the rows of a rank that have one time. */
  private static final int NUMBER = 2;

  private static final int WINDOW = 3;
  private static final int SITE = 4;
  private static final int IN_CALL = 5;
  private static final int EVENT = 6;
  private static final int EPOCH = 7;
  private static final int EPOCH_NUMBER = 8;
  private static final int TARGET = 9;
  private static final int REDUCTION = 10;
  private static final int TYPE = 11;
  private static final int DISPLACEMENT = 12;
  private static final int FROM = 13;
  private static final int TO = 14;
  public static final int WIDTH = 15;

  public static final IdColumns IDS =
      IdColumns.EMPTY
          .with(IdKind.CONTAINER, RANK, TARGET)
          .with(IdKind.GROUP, WINDOW)
          .with(IdKind.SITE, SITE)
          .with(IdKind.TEXT, REDUCTION, TYPE);

  public static final RowOrder<WindowRow> BY_TIME =
      new RowOrder<>(WindowRow::new, TIME, RANK, NUMBER);

  public WindowRow(Rows rows) {
    super(rows, WIDTH);
  }

  public int rank() {
    return (int) get(RANK);
  }

  public long time() {
    return get(TIME);
  }

  /** When its call was entered. */
  public long entry() {
    return time() - get(IN_CALL);
  }

  public int window() {
    return (int) get(WINDOW);
  }

  public int site() {
    return (int) get(SITE);
  }

  public Event event() {
    return Event.ALL[(int) get(EVENT)];
  }

  public Epoch epoch() {
    return Epoch.ALL[(int) get(EPOCH)];
  }

  /** From 1: the rank's fences so far, its starts that had this target, or its posts. */
  public long epochNumber() {
    return get(EPOCH_NUMBER);
  }

  /** NONE for all. */
  public int target() {
    return (int) get(TARGET);
  }

  /** The text of an accumulate's operation, or NONE. */
  public int reduction() {
    return (int) get(REDUCTION);
  }

  /** The text of the target's type signature, or NONE. */
  public int type() {
    return (int) get(TYPE);
  }

  /** In the target's units; of a window's memory, the bytes of that unit. */
  public long displacement() {
    return get(DISPLACEMENT);
  }

  /** The first byte, counted from the displacement. */
  public long from() {
    return get(FROM);
  }

  /** The byte after the last. */
  public long to() {
    return get(TO);
  }
}
