package io.echogram.analysis.fact;

/** The columns of a stored wait: RANK could not go on from START to END because of CAUSE. */
public final class Wait {
  public static final int KIND = 0;
  public static final int RANK = 1;
  public static final int CAUSE = 2;
  public static final int START = 3;
  public static final int END = 4;

  /** The call that waited, or NONE; for a collective, the text id of its operation. */
  public static final int SITE = 5;

  public static final int WIDTH = 6;

  public static final int LATE_SENDER = 0;
  public static final int LATE_RECEIVER = 1;
  public static final int COLLECTIVE = 2;

  private Wait() {}
}
