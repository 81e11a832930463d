package io.echogram.analysis.replay;

import io.echogram.analysis.fact.Fact;
import io.echogram.analysis.fact.MessageRow;
import io.echogram.analysis.measure.Scope;
import io.echogram.analysis.run.Page;
import io.echogram.analysis.run.RunView;
import io.echogram.analysis.run.Span;
import io.echogram.schemas.RecorderKind.Feature;
import io.echogram.schemas.SendMode;
import io.echogram.schemas.Values;
import io.echogram.schemas.rows.EndFlags;
import io.echogram.schemas.rows.Rows;
import java.util.HashMap;
import java.util.Map;

/**
 * What replays must know of a finished run's messages before they start, from one pass over them.
 */
public final class MessageSurvey {
  /** At so many times, it counts what a replay would hold. */
  private static final int PROBES = 1 << 12;

  /** By a page's first and last time. */
  private final Map<Span, Long> earliest = new HashMap<>();

  private final QuickestTransfers quickest = new QuickestTransfers();
  private final boolean simulated;
  private final long start;
  private final long step;
  private long leastHeld;
  private boolean anySource;

  private MessageSurvey(RunView run) {
    simulated = run.catalog().records(Feature.SIMULATION);
    start = run.start();
    step = (run.end() - start) / PROBES + 1;
    long[] changes = new long[PROBES + 1];
    for (Page page : run.pages(Fact.MESSAGES)) {
      page.forEachBlock(
          rows ->
              earliest.merge(new Span(page.first(), page.last()), add(rows, changes), Math::min));
    }
    long held = 0;
    for (long change : changes) {
      held += change;
      leastHeld = Math.max(leastHeld, held);
    }
  }

  public static MessageSurvey of(RunView run) {
    return run.once(MessageSurvey.class, MessageSurvey::new);
  }

  public QuickestTransfers quickest() {
    return quickest;
  }

  /** Whether any receive takes MPI_ANY_SOURCE. */
  public boolean hasAnySource() {
    return anySource;
  }

  /**
   * A page's own bounds are those of its sends and receives, and a receive can be posted long
   * before.
   */
  long earliest(Page page) {
    return earliest.getOrDefault(new Span(page.first(), page.last()), Scope.EARLIEST);
  }

  /**
   * A replay holds at least so many events at once, since it reads all those of a message with the
   * first.
   */
  long leastHeld() {
    return leastHeld;
  }

  static long begun(MessageRow message) {
    return Math.min(sendEntry(message), posted(message));
  }

  static long sendEntry(MessageRow message) {
    return message.sendEntry() == Values.UNKNOWN ? message.sent() : message.sendEntry();
  }

  static long receiveEntry(MessageRow message) {
    return message.receiveEntry() == Values.UNKNOWN ? message.received() : message.receiveEntry();
  }

  static long posted(MessageRow message) {
    return message.posted() == Values.UNKNOWN
        ? receiveEntry(message)
        : Math.min(message.posted(), receiveEntry(message));
  }

  /** Gives the time at which the first of the messages is begun. */
  private long add(Rows rows, long[] changes) {
    long first = Long.MAX_VALUE;
    for (MessageRow message = new MessageRow(rows); message.next(); ) {
      long begun = begun(message);
      first = Math.min(first, begun);
      anySource |= EndFlags.is(message.receiveFlags(), EndFlags.ANY_SOURCE);
      boolean early = SendMode.of(message.sendFlags()).flowsAtOnce(simulated);
      quickest.add(
          message.bytes(),
          message.received() - Math.max(message.sent(), early ? Values.UNKNOWN : message.posted()));
      if (!message.isCollective() && receiveEntry(message) - begun > step) {
        changes[probeAfter(begun)] += 2;
        changes[probeAfter(posted(message))]--;
        changes[probeAfter(receiveEntry(message))]--;
      }
    }
    return first;
  }

  private int probeAfter(long time) {
    return (int) Math.max(0, Math.min(PROBES, (time - start) / step + 1));
  }
}
