package io.echogram.schemas;

/** The special values of the integer columns. */
public final class Values {
  /** A time, size or tag that the trace does not tell. */
  public static final long UNKNOWN = Long.MIN_VALUE;

  /** No container, text, site or other id. */
  public static final int NONE = -1;

  private Values() {}

  /** UNKNOWN if either is. */
  public static long sum(long a, long b) {
    return a == UNKNOWN || b == UNKNOWN ? UNKNOWN : a + b;
  }
}
