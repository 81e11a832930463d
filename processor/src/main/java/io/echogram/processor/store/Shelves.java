package io.echogram.processor.store;

import io.echogram.analysis.fact.Fact;
import io.echogram.analysis.measure.Cells;
import io.echogram.analysis.measure.Measure;
import io.echogram.analysis.run.Page;
import io.echogram.analysis.run.Span;
import io.echogram.schemas.avro.RunState;
import io.echogram.schemas.rows.Packed;
import io.echogram.schemas.rows.Packing;
import io.echogram.schemas.rows.Rows;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/**
 * Appends facts and cells to a run's shelves, one shelf for each kind.
 *
 * <p>A batch adds a page and rewrites nothing, so its cost does not grow with the run. Small pages
 * stay open, with their rows in the shelf's entry, and are merged when there are many. Large ones
 * are sealed: the entry points to rows that never change. One scan of the entries is thus a
 * consistent view, however long the query then takes to read the rows.
 */
final class Shelves {
  private static final int ENTRY_BYTES = 32;
  private static final int PAGE_ROWS = 16_384;
  private static final int MOST_OPEN = 16;

  /** Fewer for cells, since a query of a running run merges all their open pages. */
  private static final int MOST_OPEN_CELLS = 6;

  /** Rows that belong to a stretch of time gain nothing from merging once they fill a page. */
  private static final int SEAL_TIMED_ROWS = 1024;

  private static final int SEAL_UNTIMED_ROWS = 4 * PAGE_ROWS;

  private interface Bounds {
    Span of(Rows rows, int from, int to);
  }

  private final Changes changes;
  private final Keys keys;
  private final RunState state;

  Shelves(Changes changes, Keys keys, RunState state) {
    this.changes = changes;
    this.keys = keys;
    this.state = state;
  }

  static List<Page> read(Partition store, Keys keys, int shelf) {
    List<Page> pages = new ArrayList<>();
    store.scan(keys.shelf(shelf), (key, entry) -> pages.add(page(store, keys, entry)));
    return pages;
  }

  void append(Fact fact, Rows rows) {
    int shelf = fact.ordinal();
    Bounds bounds = (all, from, to) -> Span.of(fact, all, from, to);
    write(shelf, rows, bounds, 1, rows.size() >= SEAL_TIMED_ROWS);
    if (openPages(shelf) >= MOST_OPEN) {
      Rows merged = new Rows(fact.width());
      takeOpen(shelf).forEach(page -> merged.addAll(fact.widen(page.rows())));
      write(shelf, merged, bounds, 1, merged.size() >= SEAL_TIMED_ROWS);
    }
  }

  /** As {@link #append(Fact, Rows)}, for rows that are already packed. */
  void append(Fact fact, Rows rows, byte[] packed) {
    if (rows.size() < SEAL_TIMED_ROWS) {
      append(fact, rows);
    } else {
      write(fact.ordinal(), Span.of(fact, rows), 1, packed, true);
    }
  }

  /**
   * @param width that of the cells' windows: a multiple of every earlier one
   */
  void append(Measure measure, Cells cells, long width) {
    int shelf = measure.shelf();
    int seal = measure.isWindowed() ? SEAL_TIMED_ROWS : SEAL_UNTIMED_ROWS;
    Bounds bounds = (all, from, to) -> boundsOfCells(measure, width, all, from, to);
    write(shelf, cells.rows(), bounds, width, cells.size() >= seal);
    if (openPages(shelf) >= MOST_OPEN_CELLS) {
      Cells merged = measure.newCells();
      for (Page page : takeOpen(shelf)) {
        Rows rows = page.rows();
        long ratio = width / page.width();
        for (int row = 0; row < rows.size(); row++) {
          merged.merge(
              rows, row, ratio == 1 ? rows.get(row, 0) : Math.floorDiv(rows.get(row, 0), ratio));
        }
      }
      write(shelf, merged.rows(), bounds, width, merged.size() >= seal);
    }
  }

  private static Span boundsOfCells(Measure measure, long width, Rows rows, int from, int to) {
    if (!measure.isWindowed()) {
      return Span.ALWAYS;
    }
    long first = Long.MAX_VALUE;
    long last = Long.MIN_VALUE;
    for (int row = from; row < to; row++) {
      first = Math.min(first, rows.get(row, 0));
      last = Math.max(last, rows.get(row, 0));
    }
    return new Span(first * width, last * width + width - 1);
  }

  private void write(int shelf, Rows rows, Bounds bounds, long width, boolean sealed) {
    for (int from = 0; from < rows.size(); from += PAGE_ROWS) {
      int to = Math.min(rows.size(), from + PAGE_ROWS);
      write(shelf, bounds.of(rows, from, to), width, Packing.pack(rows, from, to), sealed);
    }
  }

  private void write(int shelf, Span span, long width, byte[] packed, boolean sealed) {
    ByteBuffer entry =
        ByteBuffer.allocate(ENTRY_BYTES + (sealed ? 0 : packed.length))
            .putLong(span.first())
            .putLong(span.last())
            .putLong(width);
    if (sealed) {
      long number = state.getSealedPages();
      state.setSealedPages(number + 1);
      changes.put(keys.page(number), packed);
      changes.put(keys.sealed(shelf, number), entry.putLong(number).array());
    } else {
      int slot = openPages(shelf);
      state.getOpenPages().set(shelf, slot + 1);
      changes.put(keys.open(shelf, slot), entry.putLong(-1).put(packed).array());
    }
  }

  private int openPages(int shelf) {
    while (state.getOpenPages().size() <= shelf) {
      state.getOpenPages().add(0);
    }
    return state.getOpenPages().get(shelf);
  }

  private List<Page> takeOpen(int shelf) {
    List<Page> pages = new ArrayList<>();
    for (int slot = 0; slot < openPages(shelf); slot++) {
      byte[] key = keys.open(shelf, slot);
      pages.add(page(changes.before(), keys, Objects.requireNonNull(changes.get(key))));
      changes.put(key, null);
    }
    state.getOpenPages().set(shelf, 0);
    return pages;
  }

  private static Page page(Partition store, Keys keys, byte[] entry) {
    ByteBuffer in = ByteBuffer.wrap(entry);
    long number = in.getLong(24);
    return new Page(
        in.getLong(0),
        in.getLong(8),
        in.getLong(16),
        () ->
            number < 0
                ? new Packed(entry, ENTRY_BYTES)
                : new Packed(StoredRun.required(store.get(keys.page(number))), 0));
  }
}
