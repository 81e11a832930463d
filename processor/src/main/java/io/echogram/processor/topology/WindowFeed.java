package io.echogram.processor.topology;

import io.echogram.analysis.fact.MessageRow;
import io.echogram.analysis.measure.Cells;
import io.echogram.analysis.measure.Measure;
import io.echogram.analysis.measure.Scope;
import io.echogram.analysis.measure.message.Latencies;
import io.echogram.analysis.measure.message.Traffic;
import io.echogram.analysis.run.Catalog;
import io.echogram.analysis.run.Slice;
import io.echogram.analysis.run.Slice.Cursor;
import io.echogram.analysis.run.SourceStates;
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
 * <p>With a width given, a window closes when all sources have passed it. A width that follows the
 * run's length is not final until the run ends, so then all windows close at once.
 */
final class WindowFeed {
  private static final Measure MEASURE = Latencies.BY_WINDOW_AND_LINK;

  /** Keeps one step far below the transaction timeout. */
  private static final int CELLS_PER_STEP = 1 << 18;

  private final RunState state;
  private final StoredRun stored;
  private final Catalog catalog;
  private final AvroCodec<LinkWindow> codec;
  private final BiConsumer<String, byte @Nullable []> topic;
  private final Scope all;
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
    all =
        Scope.all(
            MEASURE.storedWidth(state.getWindowNs(), state.getWatermarkNs() - state.getStartNs()));
  }

  /**
   * Publishes some closed windows, or withdraws some while deleting. Gives true if none is left.
   */
  boolean step() {
    long until = closedUntil();
    if (state.getNextWindow() >= until) {
      return true;
    }
    Cursor next = new Cursor(state.getNextWindow(), state.getNextSender());
    Scope closed = new Scope(all.from(), all.startOf(until), all.width());
    for (int cells = 0; cells < CELLS_PER_STEP && next.first() < until; ) {
      Slice slice = send(closed, Slice.Filter.ALL, next);
      cells += Math.max(1, slice.cells().size());
      next = slice.rest().orElse(new Cursor(until, Long.MIN_VALUE));
    }
    state.setNextWindow(next.first());
    state.setNextSender(next.second());
    return next.first() == until;
  }

  /** Publishes again the windows that these messages came too late for. */
  void correct(Rows messages) {
    if (state.getNextWindow() == Long.MIN_VALUE) {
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

  private long closedUntil() {
    if (state.getDeleting()) {
      return state.getPublishedUntilWindow();
    }
    if (state.getPhase() != Phase.RUNNING) {
      return all.window(state.getWatermarkNs()) + 1;
    }
    long reached = SourceStates.reached(state);
    return state.getWindowNs() > 0 && reached > state.getStartNs()
        ? all.window(reached)
        : Long.MIN_VALUE;
  }

  private Slice send(Scope scope, Slice.Filter filter, Cursor from) {
    Slice slice = new Slice(MEASURE, scope, filter, from, Slice.USUAL);
    slice.addStored(stored.pages(MEASURE));
    for (Traffic link = new Traffic(MEASURE, slice.cells()); link.next(); ) {
      long start = link.key(0) * all.width();
      String key =
          state.getRun() + "/" + link.key(1) + "/" + (firstReceiver + link.key(2)) + "/" + start;
      topic.accept(key, state.getDeleting() ? null : codec.encode(record(link, start)));
    }
    return slice;
  }

  private LinkWindow record(Traffic link, long start) {
    double rate = link.bytesPerSecond(all.width());
    return new LinkWindow(
        state.getRun(),
        start / 1e9,
        (start + all.width()) / 1e9,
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
