package io.echogram.schemas.rows;

import static io.echogram.schemas.Values.NONE;
import static io.echogram.schemas.Values.UNKNOWN;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The columns of a layout that hold ids. In a run of many sources each has ids of its own, so a
 * column that is missing here would name the wrong thing.
 */
public final class IdColumns {
  public static final IdColumns EMPTY = new IdColumns(List.of());

  /** It holds an id in the rows where {@code flags} has some of the mask's bits, or none. */
  private record IdColumn(IdKind kind, int column, int flags, long mask, boolean some) {}

  private final List<IdColumn> columns;

  private IdColumns(List<IdColumn> columns) {
    this.columns = columns;
  }

  private IdColumns with(IdColumn more) {
    return new IdColumns(Stream.concat(columns.stream(), Stream.of(more)).toList());
  }

  public IdColumns with(IdKind kind, int... more) {
    List<IdColumn> all = new ArrayList<>(columns);
    IntStream.of(more).forEach(column -> all.add(new IdColumn(kind, column, 0, 0, false)));
    return new IdColumns(all);
  }

  /** Adds a column that holds an id except in the rows that have some bits set in another. */
  public IdColumns withUnless(IdKind kind, int column, int flags, long mask) {
    return with(new IdColumn(kind, column, flags, mask, false));
  }

  /** Adds a column that holds an id only in those rows. */
  public IdColumns withIf(IdKind kind, int column, int flags, long mask) {
    return with(new IdColumn(kind, column, flags, mask, true));
  }

  /** Renumbers rows in place, leaving NONE and UNKNOWN. Gives false if they are as they were. */
  public boolean renumber(Rows rows, Renumbering ids) {
    boolean changed = false;
    long[] values = rows.array();
    for (IdColumn each : columns) {
      if (!ids.changes(each.kind)) {
        continue;
      }
      changed = true;
      for (int at = 0, end = rows.size() * rows.width(); at < end; at += rows.width()) {
        long id = values[at + each.column];
        if (id >= 0 && ((values[at + each.flags] & each.mask) != 0) == each.some) {
          values[at + each.column] = ids.of(each.kind, id);
        }
      }
    }
    return changed;
  }

  /** Rows of an earlier release, with the columns that came later: NONE for ids, else UNKNOWN. */
  public Rows widen(Rows rows, int width) {
    if (rows.width() >= width) {
      return rows;
    }
    long[] blank = new long[width];
    Arrays.fill(blank, UNKNOWN);
    columns.forEach(each -> blank[each.column] = NONE);
    Rows wide = new Rows(width, rows.size());
    for (int row = 0; row < rows.size(); row++) {
      System.arraycopy(rows.array(), row * rows.width(), blank, 0, rows.width());
      wide.add(blank);
    }
    return wide;
  }
}
