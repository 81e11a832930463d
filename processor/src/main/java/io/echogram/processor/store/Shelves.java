package io.echogram.processor.store;

import io.echogram.analysis.fact.Fact;
import io.echogram.analysis.measure.Cells;
import io.echogram.analysis.measure.Measure;
import io.echogram.analysis.measure.Scope;
import io.echogram.analysis.run.Page;
import io.echogram.analysis.run.Span;
import io.echogram.schemas.avro.Phase;
import io.echogram.schemas.avro.RunState;
import io.echogram.schemas.rows.Packed;
import io.echogram.schemas.rows.Packing;
import io.echogram.schemas.rows.Rows;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * Appends facts and cells to a run's shelves, one shelf for each kind.
 *
 * <p>A batch adds a page and rewrites nothing, so its cost does not grow with the run. Small pages
 * stay open, with their rows in the shelf's entry, and are merged when there are many. Large ones
 * are sealed: the entry points to rows that never change. One scan of the entries is thus a
 * consistent view, however long the query then takes to read the rows. {@link OldPages} takes
 * sealed pages off again.
 *
 * <p>The few facts of a slow job's batch would yield a page of cells on every shelf. So open pages
 * of facts are measured only when they are sealed, and until then by whoever reads the cells.
 */
final class Shelves {
  private static final int ENTRY_BYTES = 32;

  /**
   * In the place of an open page's number: cells, or facts that a release up to 0.2.0 has measured.
   */
  private static final long OPEN = -1;

  private static final long UNMEASURED = -2;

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

  /**
   * A measure's pages, and one for the facts that are not measured yet.
   *
   * @param state the run's present one
   */
  static List<Page> read(Partition store, Keys keys, Measure measure, RunState state) {
    while (true) {
      Map<Fact, List<byte[]>> open = new EnumMap<>(Fact.class);
      for (Fact fact :
          state.getPhase() == Phase.RUNNING || state.getFailure() != null
              ? measure.facts()
              : Set.<Fact>of()) {
        store.scan(
            keys.shelf(fact.ordinal()),
            keys.open(fact.ordinal(), 0),
            (key, entry) -> open.computeIfAbsent(fact, first -> new ArrayList<>()).add(entry));
      }
      List<Page> pages = read(store, keys, measure.shelf(), Scope.EARLIEST);
      // Facts that have been sealed meanwhile would count twice.
      if (open.entrySet().stream()
          .allMatch(
              each ->
                  Arrays.equals(
                      each.getValue().get(0), store.get(keys.open(each.getKey().ordinal(), 0))))) {
        long width =
            measure.storedWidth(state.getWindowNs(), state.getWatermarkNs() - state.getStartNs());
        Cells cells = measure.newCells();
        open.forEach(
            (fact, entries) ->
                measure.add(fact, unmeasured(fact, entries), Scope.all(width), cells));
        if (cells.size() > 0) {
          Span span = boundsOfCells(measure, width, cells.rows(), 0, cells.size());
          byte[] packed = Packing.pack(cells.rows(), 0, cells.size());
          pages.add(new Page(span.first(), span.last(), width, () -> new Packed(packed, 0)));
        }
        return pages;
      }
    }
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

  /** Whether so few rows are better added by {@link #defer}. */
  static boolean areFew(Rows rows) {
    return rows.size() < SEAL_TIMED_ROWS;
  }

  /** Seals facts that the caller measures. */
  void append(Fact fact, Rows rows) {
    write(fact.ordinal(), rows, (all, from, to) -> Span.of(fact, all, from, to), 1, true);
  }

  /** Likewise, of rows that are already packed. */
  void append(Fact fact, Rows rows, byte[] packed) {
    seal(fact.ordinal(), Span.of(fact, rows), 1, packed);
  }

  /** Adds a few facts without their cells. Gives those that are due to be measured, mostly none. */
  Rows defer(Fact fact, Rows rows) {
    open(fact.ordinal(), Span.of(fact, rows), 1, Packing.pack(rows, 0, rows.size()), UNMEASURED);
    return isWorthSealing(fact.ordinal()) ? sealOpen(fact) : new Rows(fact.width(), 0);
  }

  /** Gives those of the facts that are yet to be measured. */
  Rows sealOpen(Fact fact) {
    List<byte[]> entries =
        IntStream.range(0, openPages(fact.ordinal()))
            .mapToObj(slot -> openEntry(fact.ordinal(), slot))
            .toList();
    Rows merged = new Rows(fact.width());
    takeOpen(fact.ordinal(), 0).forEach(page -> merged.addAll(fact.widen(page.rows())));
    append(fact, merged);
    return unmeasured(fact, entries);
  }

  private static Rows unmeasured(Fact fact, List<byte[]> entries) {
    Rows rows = new Rows(fact.width());
    entries.stream()
        .filter(entry -> ByteBuffer.wrap(entry).getLong(24) == UNMEASURED)
        .forEach(entry -> rows.addAll(fact.widen(Packing.unpack(entry, ENTRY_BYTES))));
    return rows;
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
      long ratio = width / page.width();
      page.forEachBlock(
          rows -> {
            for (int row = 0; row < rows.size(); row++) {
              long first = rows.get(row, 0);
              merged.merge(rows, row, ratio == 1 ? first : Math.floorDiv(first, ratio));
            }
          });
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
      byte[] packed = Packing.pack(rows, from, to);
      if (sealed) {
        seal(shelf, bounds.of(rows, from, to), width, packed);
      } else {
        open(shelf, bounds.of(rows, from, to), width, packed, OPEN);
      }
    }
  }

  private void seal(int shelf, Span span, long width, byte[] packed) {
    long number = state.getSealedPages();
    state.setSealedPages(number + 1);
    changes.put(keys.page(number), packed);
    changes.put(
        keys.sealed(shelf, number),
        entry(span, width, number, 2 * Long.BYTES)
            .putLong(packed.length)
            .putLong(state.getMessageBatches())
            .array());
    if (state.getSealedPages() % PAGES_PER_TIME == 0) {
      changes.put(
          keys.time(state.getSealedPages()),
          ByteBuffer.allocate(Long.BYTES).putLong(state.getWatermarkNs()).array());
    }
  }

  private void open(int shelf, Span span, long width, byte[] packed, long kind) {
    int slot = openPages(shelf);
    state.getOpenPages().set(shelf, slot + 1);
    changes.put(
        keys.open(shelf, slot), entry(span, width, kind, packed.length).put(packed).array());
  }

  private static ByteBuffer entry(Span span, long width, long number, int more) {
    return ByteBuffer.allocate(ENTRY_BYTES + more)
        .putLong(span.first())
        .putLong(span.last())
        .putLong(width)
        .putLong(number);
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
