package io.echogram.analysis.measure;

import io.echogram.schemas.Limits;

/**
 * A half-open range of trace time, cut into windows that are aligned to 0 and known by their index.
 */
public record Scope(long from, long to, long width) {
  public static final long EARLIEST = -Limits.TIME_NS;
  public static final long LATEST = Limits.TIME_NS + 1;

  /** A run's own width gives between a fifth of this many windows and this many. */
  public static final int MOST_ROUND_WINDOWS = 500;

  public static Scope all(long width) {
    return new Scope(EARLIEST, LATEST, width);
  }

  /**
   * The round width for a run of this length: 1, 5, 10, 50 ns and so on. Each divides the next, so
   * what was gathered while a live run was young still adds up exactly when it is old.
   */
  public static long roundWidth(long duration) {
    return roundWidthAbove(duration / MOST_ROUND_WINDOWS);
  }

  /** The least round width that is greater than a span. */
  public static long roundWidthAbove(long span) {
    long width = 1;
    for (int factor = 5; span >= width; factor = 7 - factor) {
      width *= factor;
    }
    return width;
  }

  public boolean contains(long time) {
    return time >= from && time < to;
  }

  public long window(long time) {
    return Math.floorDiv(time, width);
  }

  /** The length of the part of a span that lies in the range. */
  public long overlap(long start, long end) {
    return Math.max(0, Math.min(end, to) - Math.max(start, from));
  }

  /** The first window that a span reaches within the range. */
  public long firstWindow(long start) {
    return window(Math.max(start, from));
  }

  /** The last window that a span, its end left out, reaches within the range. */
  public long lastWindow(long end) {
    return window(Math.min(end, to) - 1);
  }

  /** Where a window begins, or the range if that is later. */
  public long startOf(long window) {
    return Math.max(from, window * width);
  }

  /** Where a window ends, or the range if that is earlier. */
  public long endOf(long window) {
    return Math.min(to, window * width + width);
  }

  /** The length of the part of a span that lies in one window of the range. */
  public long overlap(long window, long start, long end) {
    return Math.max(0, Math.min(end, endOf(window)) - Math.max(start, startOf(window)));
  }
}
