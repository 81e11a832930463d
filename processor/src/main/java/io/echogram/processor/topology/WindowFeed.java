package io.echogram.processor.topology;

import io.echogram.analysis.fact.MessageRow;
import io.echogram.analysis.measure.Cells;
import io.echogram.analysis.measure.Measure;
import io.echogram.analysis.measure.Scope;
import io.echogram.analysis.measure.message.Latencies;
import io.echogram.analysis.measure.message.Traffic;
import io.echogram.analysis.run.Catalog;
import io.echogram.analysis.run.Page;
import io.echogram.analysis.run.Slice;
import io.echogram.analysis.run.Slice.Cursor;
import io.echogram.analysis.run.SourceStates;
import io.echogram.processor.core.Output;
import io.echogram.processor.store.StoredRun;
import io.echogram.schemas.Limits;
import io.echogram.schemas.Values;
import io.echogram.schemas.avro.LinkWindow;
import io.echogram.schemas.avro.Phase;
import io.echogram.schemas.avro.RunState;
import io.echogram.schemas.rows.Rows;
import io.echogram.schemas.wire.AvroCodec;
import java.util.List;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Publishes a run's closed link windows from its stored cells.
 *
 * <p>A window closes when all sources have passed it. Without {@code --window}, the width follows
 * the run's length. Whenever it changes, the published windows are withdrawn and the new ones
 * published, so the topic always holds each message once, and in the end the rows of the windows
 * table.
 */
final class WindowFeed {
  private static final Measure MEASURE = Latencies.BY_WINDOW_AND_LINK;

  /** Keeps one step far below the transaction timeout. */
  private static final int CELLS_PER_STEP = 1 << 18;

  /** Before a run has been processed for so long, its pace is not known. */
  private static final long LEAST_AGE_MS = 2000;

  /** However fast a run is fed, a window of a width that nobody chose takes it so long. */
  private static final double LEAST_WINDOW_MS = 600;

  /** A width is kept until the run's pace asks for one that is so many times as wide or narrow. */
  private static final int SLACK = 5;

  private final RunState state;
  private final StoredRun stored;
  private final Catalog catalog;
  private final AvroCodec<LinkWindow> codec;
  private final BiConsumer<String, byte @Nullable []> topic;
  private final long ownWidth;
  private final long firstReceiver;

  WindowFeed(
      int partition,
      RunState state,
      StoredRun stored,
      Catalog catalog,
      AvroCodec<LinkWindow> codec,
      BiConsumer<String, byte @Nullable []> topic) {
    this.state = state;
    // With many sources each partition has ids of its own, which must not meet in a key.
    firstReceiver = state.getExpectedSources() > 1 ? (long) partition * Limits.CONTAINERS : 0;
    this.stored = stored;
    this.catalog = catalog;
    this.codec = codec;
    this.topic = topic;
    ownWidth =
        MEASURE.storedWidth(state.getWindowNs(), state.getWatermarkNs() - state.getStartNs());
  }

  /** Publishes some closed windows, or withdraws some. Gives true if none is left. */
  boolean step() {
    if (!state.getDeleting() && !state.getWithdrawing()) {
      long wanted = wantedWidth();
      if (wanted == 0) {
        return true;
      }
      if (state.getNextWindow() == Long.MIN_VALUE || wanted == published().width()) {
        state.setPublishedWindowNs(wanted);
        return sendUntil(closedUntil());
      }
      Output.beginWithdrawingWindows(state);
    }
    long until = state.getPublishedUntilWindow();
    if (!(published().width() < ownWidth ? withdrawNarrow(until) : sendUntil(until))) {
      return false;
    }
    if (state.getDeleting()) {
      return true;
    }
    state.setWithdrawing(false);
    state.setNextWindow(Long.MIN_VALUE);
    state.setNextSender(Long.MIN_VALUE);
    return step();
  }

  /** Publishes again the windows that these messages came too late for. */
  void correct(Rows messages) {
    Scope all = published();
    // Those of an outgrown width are about to be replaced.
    if (state.getNextWindow() == Long.MIN_VALUE
        || state.getWithdrawing()
        || all.width() < ownWidth) {
      return;
    }
    Cells late = new Cells(3, List.of());
    long earliest = Long.MAX_VALUE;
    for (MessageRow message = new MessageRow(messages); message.next(); ) {
      long window = all.window(message.received());
      long sender = message.sender();
      if (window < state.getNextWindow()
          || (window == state.getNextWindow() && sender < state.getNextSender())) {
        late.at(window, sender, message.receiver());
        earliest = Math.min(earliest, window);
      }
    }
    Slice.Filter changed =
        (rows, row) -> late.find(rows.get(row, 0), rows.get(row, 1), rows.get(row, 2), 0) >= 0;
    Scope published = new Scope(all.from(), all.endOf(state.getNextWindow()), all.width());
    Cursor from = late.size() == 0 ? null : new Cursor(earliest, Long.MIN_VALUE);
    while (from != null) {
      from = send(published, changed, from).rest().orElse(null);
    }
  }

  private Scope published() {
    return Scope.all(state.getPublishedWindowNs() > 0 ? state.getPublishedWindowNs() : ownWidth);
  }

  /** 0 if no window is to be published yet. */
  private long wantedWidth() {
    if (state.getWindowNs() > 0 || state.getPhase() != Phase.RUNNING) {
      return ownWidth;
    }
    long ageMs = state.getUpdatedMs() - state.getStartedMs();
    if (ageMs < LEAST_AGE_MS) {
      return 0;
    }
    double perMs = (double) (state.getWatermarkNs() - state.getStartNs()) / (double) ageMs;
    long wanted = Math.max(ownWidth, Scope.roundWidthAbove((long) (perMs * LEAST_WINDOW_MS)));
    long present = state.getPublishedWindowNs();
    return present >= ownWidth && present > wanted / SLACK && present / SLACK < wanted
        ? present
        : wanted;
  }

  private long closedUntil() {
    if (state.getPhase() != Phase.RUNNING) {
      return published().window(state.getWatermarkNs()) + 1;
    }
    long reached = SourceStates.reached(state);
    // The follower of a job that hangs counts on, and its empty windows need no publishing.
    return reached > state.getStartNs()
        ? Math.min(published().window(reached), published().window(state.getWatermarkNs()) + 1)
        : Long.MIN_VALUE;
  }

  private boolean sendUntil(long until) {
    if (state.getNextWindow() >= until) {
      return true;
    }
    Scope all = published();
    Cursor next = new Cursor(state.getNextWindow(), state.getNextSender());
    Scope closed = new Scope(all.from(), all.startOf(until), all.width());
    for (int cells = 0; cells < CELLS_PER_STEP && next.first() < until; ) {
      Slice slice = send(closed, Slice.Filter.ALL, next);
      cells += Math.max(1, slice.cells().size());
      next = slice.rest().orElse(new Cursor(until, Long.MIN_VALUE));
    }
    return moveTo(next, until);
  }

  /**
   * Withdraws windows that are narrower than the stored cells have become. Each loses the links of
   * the wider window around it, which include its own.
   */
  private boolean withdrawNarrow(long until) {
    if (state.getNextWindow() >= until) {
      return true;
    }
    Scope narrow = published();
    Scope wide = Scope.all(ownWidth);
    List<Page> pages = stored.pages(MEASURE);
    long first = Math.max(narrow.window(state.getStartNs()), until - Scope.MOST_ROUND_WINDOWS - 4);
    Cursor next = new Cursor(Math.max(first, state.getNextWindow()), state.getNextSender());
    for (int cells = 0; cells < CELLS_PER_STEP && next.first() < until; ) {
      long start = next.first() * narrow.width();
      long around = wide.window(start);
      Scope scope = new Scope(around * ownWidth, wide.endOf(around), ownWidth);
      Slice slice =
          new Slice(
              MEASURE, scope, Slice.Filter.ALL, new Cursor(around, next.second()), Slice.USUAL);
      slice.addStored(pages);
      for (Traffic link = new Traffic(MEASURE, slice.cells()); link.next(); cells++) {
        topic.accept(key(link, start), null);
      }
      next =
          slice.rest().isPresent()
              ? new Cursor(next.first(), slice.rest().get().second())
              : new Cursor(next.first() + 1, Long.MIN_VALUE);
    }
    return moveTo(next, until);
  }

  private boolean moveTo(Cursor next, long until) {
    state.setNextWindow(next.first());
    state.setNextSender(next.second());
    return next.first() >= until;
  }

  private Slice send(Scope scope, Slice.Filter filter, Cursor from) {
    Slice slice = new Slice(MEASURE, scope, filter, from, Slice.USUAL);
    slice.addStored(stored.pages(MEASURE));
    boolean withdraws = state.getDeleting() || state.getWithdrawing();
    for (Traffic link = new Traffic(MEASURE, slice.cells()); link.next(); ) {
      long start = link.key(0) * scope.width();
      topic.accept(
          key(link, start), withdraws ? null : codec.encode(record(link, start, scope.width())));
    }
    return slice;
  }

  private String key(Traffic link, long start) {
    return state.getRun() + "/" + link.key(1) + "/" + (firstReceiver + link.key(2)) + "/" + start;
  }

  private LinkWindow record(Traffic link, long start, long width) {
    double rate = link.bytesPerSecond(width);
    return new LinkWindow(
        state.getRun(),
        start / 1e9,
        (start + width) / 1e9,
        catalog.name(link.key(1)),
        catalog.name(link.key(2)),
        link.messages(),
        link.bytes() == Values.UNKNOWN ? null : link.bytes(),
        Double.isNaN(rate) ? null : rate,
        link.least() / 1e9,
        link.mean() / 1e9,
        link.percentile(50) / 1e9,
        link.percentile(99) / 1e9,
        link.most() / 1e9);
  }
}
