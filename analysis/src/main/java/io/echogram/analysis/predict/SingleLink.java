package io.echogram.analysis.predict;

import io.echogram.analysis.replay.Timer;
import io.echogram.schemas.Limits;
import io.echogram.schemas.Values;
import java.util.PriorityQueue;
import java.util.function.Consumer;

/**
 * One link that its flows share equally. All get the same service, so one running total tells when
 * each ends, however many there are. Times are nanoseconds.
 */
final class SingleLink {
  /** It opens when it ends, or at its deadline if that is earlier. */
  static final class Flow extends Timer {
    /** UNKNOWN until it has ended. */
    long end = Values.UNKNOWN;

    long deadline = Long.MAX_VALUE;
    private long start = Values.UNKNOWN;

    /** The time that it needs alone; once it flows, the total service at which it ends. */
    private double need;

    boolean isStarted() {
      return start != Values.UNKNOWN;
    }
  }

  private final PriorityQueue<Flow> starting =
      new PriorityQueue<>((a, b) -> Long.compare(a.start, b.start));
  private final PriorityQueue<Flow> flowing =
      new PriorityQueue<>((a, b) -> Double.compare(a.need, b.need));
  private final PriorityQueue<Flow> deadlines =
      new PriorityQueue<>((a, b) -> Long.compare(a.deadline, b.deadline));
  private long now = Values.UNKNOWN;
  private double service;

  /**
   * @param alone how long it would take if it had the link to itself
   */
  void start(Flow flow, long time, double alone) {
    flow.start = time;
    flow.need = alone;
    starting.add(flow);
    if (flow.deadline < Long.MAX_VALUE) {
      deadlines.add(flow);
    }
  }

  /** See {@link LinkSharing#advance}. */
  boolean advance(long limit, Consumer<Timer> opened) {
    for (boolean any = false; !any; ) {
      long start = starting.isEmpty() ? Long.MAX_VALUE : starting.element().start;
      long deadline = deadlines.isEmpty() ? Long.MAX_VALUE : deadlines.element().deadline;
      long due =
          flowing.isEmpty()
              ? Long.MAX_VALUE
              : now
                  + Math.round(
                      Math.min(
                          (flowing.element().need - service) * flowing.size(),
                          (double) Limits.TIME_NS));
      long next = Math.max(now, Math.min(due, Math.min(start, deadline)));
      if (next >= limit) {
        return false;
      }
      service += flowing.isEmpty() ? 0 : (double) (next - now) / flowing.size();
      now = next;
      if (due <= now) {
        flowing.element().end = now;
        opened.accept(flowing.remove());
        any = true;
      } else if (start <= now) {
        starting.element().need += service;
        flowing.add(starting.remove());
      } else {
        opened.accept(deadlines.remove());
        any = true;
      }
    }
    return true;
  }
}
