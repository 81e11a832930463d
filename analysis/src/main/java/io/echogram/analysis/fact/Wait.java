package io.echogram.analysis.fact;

import io.echogram.schemas.rows.IdColumns;
import io.echogram.schemas.rows.IdKind;
import java.util.List;

/** The columns of a stored wait: RANK could not go on from START to END because of CAUSE. */
public final class Wait {
  public static final int KIND = 0;
  public static final int RANK = 1;
  public static final int CAUSE = 2;
  public static final int START = 3;
  public static final int END = 4;

  /** The call that waited, or NONE; for a collective, the text id of its operation. */
  public static final int SITE = 5;

  /** The call that waited, whatever for, and its callers. Release 0.1.0 kept neither. */
  public static final int CALL_SITE = 6;

  public static final int CALLERS = 7;

  /**
   * When that call was entered. Of polls, when the first was: their wait is only the time inside
   * them, and so begins later.
   */
  public static final int SINCE = 8;

  /** 1 if the call that waited is one of MPI-IO, whose time is otherwise I/O. */
  public static final int ON_FILE = 9;

  public static final int WIDTH = 10;

  public static final int LATE_SENDER = 0;
  public static final int LATE_RECEIVER = 1;
  public static final int COLLECTIVE = 2;
  public static final int LATE_ROOT = 3;
  public static final int EARLY_REDUCE = 4;

  /** The names of the kinds, by their number. */
  public static final List<String> KINDS =
      List.of("late_sender", "late_receiver", "collective", "late_root", "early_reduce");

  private static final long IN_COLLECTIVE = 6;

  private Wait() {}

  public static boolean isInCollective(long kind) {
    return (kind & IN_COLLECTIVE) != 0;
  }

  /** Adds a column that is like {@link #SITE}. */
  public static IdColumns withSite(IdColumns others, int site, int kind) {
    return others
        .withUnless(IdKind.SITE, site, kind, IN_COLLECTIVE)
        .withIf(IdKind.TEXT, site, kind, IN_COLLECTIVE);
  }
}
