package io.echogram.processor.store;

import io.echogram.analysis.fact.Fact;
import io.echogram.analysis.measure.Cells;
import io.echogram.analysis.measure.Measure;
import io.echogram.analysis.measure.Scope;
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
import java.util.stream.IntStream;

/**
 * Appends facts and cells to a run's shelves, one shelf for each kind.
 *
 * <p>A batch adds a page and rewrites nothing, so its cost does not grow with the run. Small pages
 * stay open, with their rows in the shelf's entry, and are merged when there are many. Large ones
 * are sealed: the entry points to rows that never change. One scan of the entries is thus a
 * consistent view, however long the query then takes to read the rows. {@link OldPages} takes
 * sealed pages off again.
 */
final class Shelves {
  private static final int ENTRY_BYTES = 32;
  private static final int PAGE_ROWS = 16_384;
  private static final int MOST_OPEN = 64;

  /** After each so many open pages of facts, they are sealed if they have {@link #SEAL_BYTES}. */
  private static final int FEW_OPEN = 4;

  private static final int SEAL_BYTES = 16 << 10;

  /** Fewer for cells, since a query of a running run merges all their open pages. */
  private static final int MOST_OPEN_CELLS = 6;

  private static final int LEAST_MERGED_CELLS = 3;

  /**
   * The run's latest time is noted at every so many sealed pages, so that a read can begin there.
   */
  private static final int PAGES_PER_TIME = 256;

  /**
   * A sealed page's entry.
   *
   * @param bytes the length of its rows
   * @param messageRecords how many records the partition had put on the messages topic before it
   */
  record Sealed(Page page, long number, long bytes, long messageRecords) {}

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

  /** A shelf's pages, without most of those that were sealed before the run reached a time. */
  static List<Page> read(Partition store, Keys keys, int shelf, long from) {
    long[] first = {0};
    if (from > Scope.EARLIEST) {
      store.scan(
          keys.times(),
          (key, time) -> {
            boolean before = ByteBuffer.wrap(time).getLong() < from;
            first[0] = before ? ByteBuffer.wrap(key).getLong(key.length - Long.BYTES) : first[0];
            return before;
          });
    }
    List<Page> pages = new ArrayList<>();
    store.scan(
        keys.shelf(shelf),
        keys.sealed(shelf, first[0]),
        (key, entry) -> pages.add(page(store, keys, entry)));
    return pages;
  }

  /** In the order of their numbers. */
  static List<Sealed> sealed(Partition store, Keys keys, int shelf) {
    List<Sealed> pages = new ArrayList<>();
    store.scan(
        keys.shelf(shelf),
        (key, entry) -> {
          ByteBuffer in = ByteBuffer.wrap(entry);
          long number = in.getLong(24);
          if (number < 0) {
            return false;
          }
          // Up to release 0.2.0, an entry ended with the number.
          boolean old = entry.length == ENTRY_BYTES;
          return pages.add(
              new Sealed(
                  page(store, keys, entry),
                  number,
                  old ? rows(store, keys, number).length : in.getLong(ENTRY_BYTES),
                  old ? 0 : in.getLong(ENTRY_BYTES + Long.BYTES)));
        });
    return pages;
  }

  void append(Fact fact, Rows rows) {
    int shelf = fact.ordinal();
    Bounds bounds = (all, from, to) -> Span.of(fact, all, from, to);
    write(shelf, rows, bounds, 1, rows.size() >= SEAL_TIMED_ROWS);
    if (isWorthSealing(shelf)) {
      Rows merged = new Rows(fact.width());
      takeOpen(shelf, 0).forEach(page -> merged.addAll(fact.widen(page.rows())));
      write(shelf, merged, bounds, 1, true);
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
    write(measure, cells, width, cells.size() >= seal);
    if (openPages(shelf) >= MOST_OPEN_CELLS) {
      Cells merged = merge(measure, takeOpen(shelf, firstToMerge(shelf)), width);
      write(measure, merged, width, merged.size() >= seal);
    }
  }

  private boolean isWorthSealing(int shelf) {
    int open = openPages(shelf);
    return open >= MOST_OPEN
        || (open % FEW_OPEN == 0
            && IntStream.range(0, open).map(slot -> openEntry(shelf, slot).length).sum()
                >= SEAL_BYTES);
  }

  /** Seals the sum of some pages of cells. */
  void seal(Measure measure, List<Page> pages, long width) {
    write(measure, merge(measure, pages, width), width, true);
  }

  private void write(Measure measure, Cells cells, long width, boolean sealed) {
    Bounds bounds = (all, from, to) -> boundsOfCells(measure, width, all, from, to);
    write(measure.shelf(), cells.rows(), bounds, width, sealed);
  }

  /**
   * An open page that is far larger than all after it is left alone, or it would be written again
   * and again.
   */
  private int firstToMerge(int shelf) {
    int first = openPages(shelf);
    for (long bytes = 0; first > 0; first--) {
      int more = openEntry(shelf, first - 1).length;
      if (openPages(shelf) - first >= LEAST_MERGED_CELLS && more > bytes) {
        break;
      }
      bytes += more;
    }
    return first;
  }

  private static Cells merge(Measure measure, List<Page> pages, long width) {
    Cells merged = measure.newCells();
    for (Page page : pages) {
      Rows rows = page.rows();
      long ratio = width / page.width();
      for (int row = 0; row < rows.size(); row++) {
        merged.merge(
            rows, row, ratio == 1 ? rows.get(row, 0) : Math.floorDiv(rows.get(row, 0), ratio));
      }
    }
    return merged;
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
        ByteBuffer.allocate(ENTRY_BYTES + (sealed ? 2 * Long.BYTES : packed.length))
            .putLong(span.first())
            .putLong(span.last())
            .putLong(width);
    if (sealed) {
      long number = state.getSealedPages();
      state.setSealedPages(number + 1);
      changes.put(keys.page(number), packed);
      changes.put(
          keys.sealed(shelf, number),
          entry.putLong(number).putLong(packed.length).putLong(state.getMessageBatches()).array());
      if (state.getSealedPages() % PAGES_PER_TIME == 0) {
        changes.put(
            keys.time(state.getSealedPages()),
            ByteBuffer.allocate(Long.BYTES).putLong(state.getWatermarkNs()).array());
      }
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

  private byte[] openEntry(int shelf, int slot) {
    return Objects.requireNonNull(changes.get(keys.open(shelf, slot)));
  }

  private List<Page> takeOpen(int shelf, int first) {
    List<Page> pages = new ArrayList<>();
    for (int slot = first; slot < openPages(shelf); slot++) {
      pages.add(page(changes.before(), keys, openEntry(shelf, slot)));
      changes.put(keys.open(shelf, slot), null);
    }
    state.getOpenPages().set(shelf, first);
    return pages;
  }

  private static byte[] rows(Partition store, Keys keys, long number) {
    byte[] rows = store.get(keys.page(number));
    if (rows == null) {
      throw new UnavailableException("the run has been trimmed or restored while it was read");
    }
    return rows;
  }

  private static Page page(Partition store, Keys keys, byte[] entry) {
    ByteBuffer in = ByteBuffer.wrap(entry);
    long number = in.getLong(24);
    return new Page(
        in.getLong(0),
        in.getLong(8),
        in.getLong(16),
        () ->
            number < 0 ? new Packed(entry, ENTRY_BYTES) : new Packed(rows(store, keys, number), 0));
  }
}
