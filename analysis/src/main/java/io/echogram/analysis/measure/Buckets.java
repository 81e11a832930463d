package io.echogram.analysis.measure;

/**
 * Signed logarithmic buckets, 64 to each power of two: the middle of one is within 0.8% of all its
 * values, and values up to 127 have their own.
 *
 * <p>A histogram library would cost kilobytes for each link and window. As one more key of a cell,
 * a histogram costs only the buckets that are in use.
 */
public final class Buckets {
  private static final int BITS = 6;

  private Buckets() {}

  /** Rises with the value. */
  public static long of(long value) {
    if (value < 0) {
      return -of(-value);
    }
    int shift = Math.max(0, 63 - BITS - Long.numberOfLeadingZeros(value));
    return ((long) shift << BITS) + (value >>> shift);
  }

  /** The bucket's value that is nearest to 0. */
  public static long base(long bucket) {
    if (bucket < 0) {
      return -base(-bucket);
    }
    long shift = Math.max(0, (bucket >>> BITS) - 1);
    return (bucket - (shift << BITS)) << shift;
  }
}
