package io.echogram.analysis.run;

import io.echogram.analysis.measure.Cells;
import io.echogram.analysis.measure.Measure;
import io.echogram.analysis.measure.Scope;
import io.echogram.schemas.rows.Rows;
import java.util.List;
import java.util.Optional;

/**
 * Merges a measure's cells from many pages in bounded memory. When they outgrow the budget, it lets
 * go of the upper half by their first two keys, and says where the next slice must begin.
 */
public final class Slice {
  /** A point in the order of the first two keys. */
  public record Cursor(long first, long second) {
    public static final Cursor START = new Cursor(Long.MIN_VALUE, Long.MIN_VALUE);
    private static final Cursor END = new Cursor(Long.MAX_VALUE, Long.MAX_VALUE);

    private boolean isAfter(long a, long b) {
      return first > a || (first == a && second > b);
    }
  }

  /** Chooses rows. */
  public interface Filter {
    Filter ALL = (rows, row) -> true;

    boolean keeps(Rows rows, int row);
  }

  /** A budget of about 25 MB of the widest cells. */
  public static final int USUAL = 300_000;

  /** A budget that never slices. */
  public static final int WHOLE = Integer.MAX_VALUE;

  private static final int PAGES_AT_A_TIME = 12;

  private final Measure measure;
  private final Scope scope;
  private final Filter filter;
  private final Cursor lower;
  private final boolean twoKeys;
  private int budget;
  private Cursor upper = Cursor.END;
  private Cells cells;

  public Slice(Measure measure, Scope scope, Filter filter, Cursor from, int budget) {
    this.measure = measure;
    this.scope = scope;
    this.filter = filter;
    this.lower = from;
    this.budget = budget;
    twoKeys = measure.keys().size() > 1;
    cells = measure.newCells();
  }

  public Cells cells() {
    return cells;
  }

  /** Where the next slice begins, if this one had to leave something out. */
  public Optional<Cursor> rest() {
    return upper.equals(Cursor.END) ? Optional.empty() : Optional.of(upper);
  }

  /** The part of the scope that can still add to this slice. */
  public Scope remaining() {
    if (!measure.isWindowed()) {
      return scope;
    }
    return new Scope(
        lower.equals(Cursor.START) ? scope.from() : scope.startOf(lower.first()),
        upper.equals(Cursor.END)
            ? scope.to()
            : scope.endOf(upper.first() - (upper.second() == Long.MIN_VALUE ? 1 : 0)),
        scope.width());
  }

  /** Adds stored cells, whose widths must divide the scope's, and its bounds unless none is cut. */
  public void addStored(List<Page> pages) {
    if (measure.isWindowed() && budget != WHOLE) {
      endEarly(pages);
    }
    for (Page page : pages) {
      Scope wanted = remaining();
      if (page.overlaps(wanted.from(), wanted.to())) {
        long width = measure.isWindowed() ? page.width() : scope.width();
        page.forEachBlock(rows -> add(rows, width));
      }
    }
  }

  /** Adds cells whose windows, if they have any, are of this width. The rows are used up. */
  public void add(Rows rows, long width) {
    long ratio = scope.width() / width;
    boolean windowed = measure.isWindowed();
    long narrow = 0;
    long wide = 0;
    for (int row = 0; row < rows.size(); row++) {
      long first = rows.get(row, 0);
      if (windowed && (first * width >= scope.to() || first * width + width <= scope.from())) {
        continue;
      }
      if (ratio != 1) {
        // Neighbours mostly share a window, and dividing longs is slow.
        wide = first == narrow ? wide : Math.floorDiv(first, ratio);
        narrow = first;
        first = wide;
        rows.set(row, 0, wide);
      }
      long second = twoKeys ? rows.get(row, 1) : 0;
      if (!lower.isAfter(first, second)
          && upper.isAfter(first, second)
          && filter.keeps(rows, row)) {
        cells.merge(rows, row, first);
      }
    }
    if (cells.size() > budget) {
      halve();
    }
  }

  /** Pages follow trace time, so a slice can end where a page begins and never need halving. */
  private void endEarly(List<Page> pages) {
    Scope wanted = remaining();
    long[] beginnings =
        pages.stream()
            .filter(page -> page.overlaps(wanted.from(), wanted.to()))
            .mapToLong(page -> scope.window(Math.max(page.first(), wanted.from())))
            .sorted()
            .toArray();
    int later = 0;
    for (long window : beginnings) {
      if (window > beginnings[0] && ++later == PAGES_AT_A_TIME) {
        upper = new Cursor(window, Long.MIN_VALUE);
        return;
      }
    }
  }

  private void halve() {
    Rows rows = cells.rows();
    int[] columns = twoKeys ? new int[] {0, 1} : new int[] {0};
    int[] order = rows.order(columns);
    int middle = order[order.length / 2];
    if (rows.compare(order[0], middle, columns) == 0) {
      budget = cells.size() * 2;
      return;
    }
    upper = new Cursor(rows.get(middle, 0), twoKeys ? rows.get(middle, 1) : 0);
    cells = measure.newCells();
    for (int i = 0; rows.compare(order[i], middle, columns) < 0; i++) {
      cells.merge(rows, order[i], rows.get(order[i], 0));
    }
  }
}
