package io.echogram.ingest.record;

/**
 * Says how often a live input's rows are sent. A batch costs the broker some kilobytes however few
 * rows it has, so a steady trickle is sent every 1.5 s. A busy input, and one that has been quiet,
 * are sent at every tick.
 */
final class FlushRate {
  static final long TICK_MILLIS = 100;

  /** A source that waits says so this often, which tells it from one that has died. */
  private static final int TICKS_PER_HEARTBEAT = 20;

  /** What a flush costs. Each event earns 1. */
  private static final long FLUSH = 15_000;

  private static final long EARNED_PER_TICK = FLUSH * TICK_MILLIS / 1500;
  private static final long MOST_SAVED = 20 * FLUSH;

  private long saved = MOST_SAVED;
  private long counted;
  private int quiet;

  /**
   * Whether to flush at this tick.
   *
   * @param events all that have been read so far
   */
  boolean isDue(boolean hasNews, long events) {
    saved = Math.min(MOST_SAVED, saved + EARNED_PER_TICK + events - counted);
    counted = events;
    quiet++;
    if (hasNews ? saved < FLUSH : quiet < TICKS_PER_HEARTBEAT) {
      return false;
    }
    quiet = 0;
    saved -= FLUSH;
    return true;
  }
}
