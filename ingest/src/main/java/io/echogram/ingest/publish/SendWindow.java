package io.echogram.ingest.publish;

import java.util.ArrayDeque;
import java.util.Deque;

/**
 * Says when an ingest must wait for the processor. All runs share one queue, so an ingest may have
 * only as many bytes in it as the processor has lately taken in a few seconds. The rest waits in
 * its own file. Times are milliseconds.
 */
final class SendWindow {
  private static final long BACKLOG_MILLIS = 2000;

  /** Enough to keep a processor busy from one report to the next. */
  private static final long LEAST_BYTES = 4 << 20;

  /** An ingest also works while no server runs, and then the topic has to hold the trace. */
  private static final long FIRST_SIGN_MILLIS = 10_000;

  private static final long NEXT_SIGN_MILLIS = 30_000;

  /**
   * @param mark its end position while it is queued, and afterwards when it was taken
   */
  private record Stretch(long mark, long bytes) {}

  private final Deque<Stretch> queued = new ArrayDeque<>();
  private final Deque<Stretch> taken = new ArrayDeque<>();
  private long queuedBytes;
  private long takenBytes;
  private long reports;
  private long patience = FIRST_SIGN_MILLIS;
  private long lastSign;

  /**
   * @param reports how many statuses processors have published so far, of any run
   */
  SendWindow(long reports) {
    this.reports = reports;
  }

  void sent(long endPosition, long bytes, long now) {
    lastSign = queued.isEmpty() ? now : lastSign;
    queued.add(new Stretch(endPosition, bytes));
    queuedBytes += bytes;
  }

  /**
   * @param position up to which every partition has the source
   */
  void heard(long position, long allReports, long now) {
    if (allReports > reports) {
      reports = allReports;
      lastSign = now;
      patience = NEXT_SIGN_MILLIS;
    }
    while (!queued.isEmpty() && queued.getFirst().mark() <= position) {
      long bytes = queued.removeFirst().bytes();
      queuedBytes -= bytes;
      taken.add(new Stretch(now, bytes));
      takenBytes += bytes;
    }
    while (!taken.isEmpty() && taken.getFirst().mark() < now - BACKLOG_MILLIS) {
      takenBytes -= taken.removeFirst().bytes();
    }
  }

  boolean isFull(long now) {
    return queuedBytes > Math.max(LEAST_BYTES, takenBytes) && now - lastSign < patience;
  }
}
