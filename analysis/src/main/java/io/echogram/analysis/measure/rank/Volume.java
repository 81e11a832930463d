package io.echogram.analysis.measure.rank;

import static io.echogram.analysis.measure.Cells.Fold.MAX;
import static io.echogram.analysis.measure.Cells.Fold.MIN;
import static io.echogram.analysis.measure.Cells.Fold.SUM;
import static io.echogram.schemas.Values.UNKNOWN;

import io.echogram.analysis.measure.Cells;
import io.echogram.analysis.measure.Cells.Fold;
import java.util.Collections;
import java.util.List;

/**
 * Some messages or calls, and their sizes as far as the trace tells them: UNKNOWN where it tells
 * none. In a cell it takes {@link #WIDTH} columns.
 */
public record Volume(long count, long bytes, long smallest, long largest) {
  public static final int WIDTH = 4;

  public static final int BYTES = 1;
  private static final int SMALLEST = 2;
  public static final int LARGEST = 3;

  /** The folds of so many volumes side by side. */
  public static List<Fold> folds(int volumes) {
    return Collections.nCopies(volumes, List.of(SUM, SUM, MIN, MAX)).stream()
        .flatMap(List::stream)
        .toList();
  }

  /** Adds messages of one size to the volume that begins at a column. */
  public static void add(Cells cells, int cell, int first, long count, long size) {
    cells.add(cell, first, count);
    if (size != UNKNOWN) {
      cells.add(cell, first + BYTES, count * size);
      cells.min(cell, first + SMALLEST, size);
      cells.max(cell, first + LARGEST, size);
    }
  }

  /** Adds the volume that begins at a column of other cells. */
  public static void merge(Cells cells, int cell, int first, Cells from, int row, int column) {
    cells.add(cell, first, from.get(row, column));
    cells.add(cell, first + BYTES, from.get(row, column + BYTES));
    cells.min(cell, first + SMALLEST, from.get(row, column + SMALLEST));
    cells.max(cell, first + LARGEST, from.get(row, column + LARGEST));
  }

  public static Volume at(Cells cells, int cell, int first) {
    long count = cells.get(cell, first);
    long smallest = cells.get(cell, first + SMALLEST);
    long largest = cells.get(cell, first + LARGEST);
    return smallest > largest
        ? new Volume(count, count == 0 ? 0 : UNKNOWN, UNKNOWN, UNKNOWN)
        : new Volume(count, cells.get(cell, first + BYTES), smallest, largest);
  }
}
