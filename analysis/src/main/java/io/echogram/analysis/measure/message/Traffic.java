package io.echogram.analysis.measure.message;

import static io.echogram.schemas.Values.UNKNOWN;

import io.echogram.analysis.measure.Cells;
import io.echogram.analysis.measure.Measure;
import io.echogram.schemas.rows.Rows;
import java.util.stream.IntStream;

/**
 * Steps through the cells of a {@link Latencies} measure in key order, and gives the figures of one
 * link or window at a time. Times are nanoseconds.
 */
public final class Traffic {
  private final Rows cells;
  private final int[] order;
  private final int[] groupColumns;
  private final int first;
  private int from;
  private int to;
  private long messages;
  private long collectiveMessages;
  private long bytes;
  private long collectiveBytes;
  private long unsized;
  private long least;
  private long most;
  private double sum;

  public Traffic(Measure measure, Cells cells) {
    this.cells = cells.rows();
    first = measure.keys().size();
    order = this.cells.order(IntStream.range(0, first).toArray());
    groupColumns = IntStream.range(0, first - 1).toArray();
  }

  public boolean next() {
    from = to;
    messages = collectiveMessages = bytes = collectiveBytes = unsized = 0;
    least = Long.MAX_VALUE;
    most = Long.MIN_VALUE;
    sum = 0;
    for (; to < order.length && cells.compare(order[from], order[to], groupColumns) == 0; to++) {
      long last = cells.get(order[to], first - 1);
      long count = value(to, Latencies.MESSAGES);
      messages += count;
      bytes += value(to, Latencies.BYTES);
      unsized += value(to, Latencies.UNSIZED);
      collectiveMessages += (last & 1) * count;
      collectiveBytes += (last & 1) * value(to, Latencies.BYTES);
      sum += Latencies.latency(cells, order[to]);
      least = Math.min(least, value(to, Latencies.LEAST));
      most = Math.max(most, value(to, Latencies.MOST));
    }
    return to > from;
  }

  public long key(int column) {
    return cells.get(order[from], column);
  }

  public long messages() {
    return messages;
  }

  /** Of the messages that have a size; UNKNOWN if none has. */
  public long bytes() {
    return unsized == messages ? UNKNOWN : bytes;
  }

  /** NaN where the bytes are unknown. */
  public double bytesPerSecond(long nanos) {
    return unsized == messages ? Double.NaN : bytes * 1e9 / nanos;
  }

  public long collectiveMessages() {
    return collectiveMessages;
  }

  public long collectiveBytes() {
    return unsized == messages ? UNKNOWN : collectiveBytes;
  }

  public long least() {
    return least;
  }

  public long mean() {
    return Math.max(least, Math.min(most, Math.round(sum / messages)));
  }

  public long most() {
    return most;
  }

  /** By nearest rank: the least latency that at least this many percent do not exceed. */
  public long percentile(int percent) {
    long left = Math.max(1, (messages * percent + 99) / 100);
    for (int at = from; ; at++) {
      long count = value(at, Latencies.MESSAGES);
      long low = value(at, Latencies.LEAST);
      long high = value(at, Latencies.MOST);
      // A bucket has a second cell if it has messages both inside and outside collectives.
      if (at + 1 < to && bucket(at) == bucket(at + 1)) {
        at++;
        count += value(at, Latencies.MESSAGES);
        low = Math.min(low, value(at, Latencies.LEAST));
        high = Math.max(high, value(at, Latencies.MOST));
      }
      if (left <= count) {
        return left == 1 ? low : left == count ? high : low + (high - low) / 2;
      }
      left -= count;
    }
  }

  private long bucket(int at) {
    return cells.get(order[at], first - 1) >> 1;
  }

  private long value(int at, int column) {
    return cells.get(order[at], first + column);
  }
}
