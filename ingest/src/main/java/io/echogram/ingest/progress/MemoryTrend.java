package io.echogram.ingest.progress;

import static io.echogram.schemas.Values.UNKNOWN;

import io.echogram.schemas.rows.Layout;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * Tells when a rank's memory grows steadily: when its least use has risen in each of four periods
 * in a row. The least use passes over buffers that come and go. The periods are from seconds to
 * hours long, so that a quick leak is told soon, and a slow one at all.
 */
final class MemoryTrend {
  private static final long SHORTEST_PERIOD_NS = 1_500_000_000;
  private static final int SCALES = 8;
  private static final int RISES = 4;
  private static final long LEAST_BYTES = 32_000_000;
  private static final double LEAST_SHARE = 0.02;

  private record Reading(long time, long bytes, long left) {}

  /** The least readings of the latest periods of one length. */
  private static final class Scale {
    final long period;
    final List<Reading> lows = new ArrayList<>();
    long start;
    @Nullable Reading low;

    Scale(long period) {
      this.period = period;
    }

    /** Gives whether the reading begins a new period. */
    boolean add(Reading reading) {
      boolean begins = low == null || reading.time - start >= period;
      if (begins) {
        if (low != null && lows.add(low) && lows.size() > RISES + 1) {
          lows.remove(0);
        }
        start = reading.time;
      }
      low = low == null || begins || reading.bytes < low.bytes ? reading : low;
      return begins;
    }

    /** A use that levels off, as when a cache fills, does not count. */
    boolean grows() {
      if (lows.size() <= RISES) {
        return false;
      }
      long all = lows.get(RISES).bytes - lows.get(0).bytes;
      for (int at = 0; at < RISES; at++) {
        if (rise(at) < all / (4 * RISES)) {
          return false;
        }
      }
      return all >= LEAST_BYTES
          && (double) all >= LEAST_SHARE * (double) lows.get(0).bytes
          && !levelsOff();
    }

    boolean levelsOff() {
      return rise(RISES - 1) <= rise(0) / 3;
    }

    private long rise(int at) {
      return lows.get(at + 1).bytes - lows.get(at).bytes;
    }
  }

  private final int rank;
  private final RowSink rows;
  private final List<Scale> scales =
      LongStream.iterate(SHORTEST_PERIOD_NS, period -> 4 * period)
          .limit(SCALES)
          .mapToObj(Scale::new)
          .toList();

  private long left = UNKNOWN;
  private long lastReading = UNKNOWN;
  private @Nullable Reading first;
  private @Nullable Reading last;
  private long writtenUntil;

  /** The longest period in which the present growth has shown; 0 once it has levelled off. */
  private long longestPeriod;

  MemoryTrend(int rank, RowSink rows) {
    this.rank = rank;
    this.rows = rows;
  }

  /** What its node or job has left. */
  void left(long bytes) {
    left = bytes;
  }

  /** Its time; UNKNOWN before the first. */
  long lastReading() {
    return lastReading;
  }

  void resident(long time, long bytes) {
    lastReading = time;
    Reading reading = new Reading(time, bytes, left);
    for (Scale scale : scales) {
      if (!scale.add(reading)) {
        continue;
      }
      if (scale.grows()) {
        extend(scale);
      } else if (scale.period == longestPeriod && scale.levelsOff()) {
        write(true);
        longestPeriod = 0;
      }
    }
  }

  /** Writes what it has not written yet. */
  void flush() {
    if (last != null && last.time > writtenUntil) {
      write(longestPeriod == 0);
    }
  }

  private void extend(Scale scale) {
    // The first period may lie mostly before the growth.
    Reading from = scale.lows.get(1);
    Reading to = scale.lows.get(RISES);
    if (first == null || last == null || from.time > last.time) {
      flush();
      first = from;
      last = from;
      writtenUntil = from.time;
      longestPeriod = 0;
    }
    if (to.time > last.time) {
      boolean resumes = longestPeriod == 0;
      last = to;
      longestPeriod = Math.max(longestPeriod, scale.period);
      if (resumes || last.time - writtenUntil > (writtenUntil - first.time) / 8) {
        write(false);
      }
    }
  }

  private void write(boolean over) {
    if (first != null && last != null) {
      writtenUntil = last.time;
      long[] row = {rank, first.time, last.time, first.bytes, last.bytes, last.left, over ? 1 : 0};
      rows.add(Layout.GROWTHS, rank, row);
    }
  }
}
