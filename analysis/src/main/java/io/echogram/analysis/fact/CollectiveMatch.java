package io.echogram.analysis.fact;

/** The columns of what became of one rank's collective call when it was joined with the others'. */
public final class CollectiveMatch {
  public static final int KIND = 0;
  public static final int COMMUNICATOR = 1;
  public static final int RANK = 2;

  /** A text id. */
  public static final int OPERATION = 3;

  public static final int ROOT = 4;
  public static final int START = 5;
  public static final int END = 6;

  /** The member that the kind speaks of, and its call. */
  public static final int OTHER = 7;

  public static final int OTHER_OPERATION = 8;
  public static final int OTHER_ROOT = 9;
  public static final int OTHER_START = 10;
  public static final int OTHER_END = 11;
  public static final int WIDTH = 12;

  /** Neither could leave before the other had entered. The other's call was the shortest of all. */
  public static final int MET = 0;

  /** The other called another operation, or named another root. */
  public static final int DISAGREED = 1;

  /** The trace ends without the other's call. */
  public static final int ABSENT = 2;

  public static final int MEMBERS_UNKNOWN = 3;

  /** It may have waited from START to END, but the trace does not tell whom it needed. */
  public static final int UNEXPLAINED = 4;

  private CollectiveMatch() {}
}
