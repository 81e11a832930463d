package io.echogram.ingest.record;

/**
 * Says how often a live input's rows are sent. A batch costs the broker some kilobytes however few
 * rows it has, so a steady trickle is sent every 1.5 s. A busy input, single events, and an input
 * that has been quiet are sent at the next tick.
 */
final class FlushRate {
  static final long TICK_MILLIS = 100;

  /** A source that waits says so this often, which tells it from one that has died. */
  private static final int TICKS_PER_HEARTBEAT = 20;

  /** What a flush costs. Each event earns 1. */
  private static final long FLUSH = 15_000;

  private static final long EARNED_PER_TICK = FLUSH * TICK_MILLIS / 1500;
  private static final long MOST_SAVED = 20 * FLUSH;

  /** So few leave most partitions' batches empty. */
  private static final int FEW_EVENTS = 16;

  private static final long SMALL_FLUSH = FLUSH / 5;

  private long saved = MOST_SAVED;
  private long flushed;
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
    long cost = events - flushed <= FEW_EVENTS ? SMALL_FLUSH : FLUSH;
    if (hasNews ? saved < cost : quiet < TICKS_PER_HEARTBEAT) {
      return false;
    }
    quiet = 0;
    saved -= cost;
    flushed = events;
    return true;
  }
}
