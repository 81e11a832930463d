package io.echogram.analysis.view;

import static io.echogram.schemas.Values.NONE;

import io.echogram.analysis.measure.Cells;
import java.util.Arrays;
import java.util.List;

/** Which function fills most of each pixel of each row. Functions are small numbers from 0. */
final class PixelFunctions {
  /** Most traces spend their calls on a few functions, which an array serves faster than a hash. */
  private static final int MOST_ARRAYS = 16;

  private final Pixels pixels;
  private final int columns;
  private final long[] outside;
  private final long[][] common;
  private final Cells rare = new Cells(2, List.of(Cells.Fold.SUM));
  private int arrays;

  /**
   * @param lanes how many lanes each row holds
   */
  PixelFunctions(Pixels pixels, int[] lanes, int functions) {
    this.pixels = pixels;
    columns = pixels.count();
    common = new long[functions][];
    outside = new long[lanes.length * columns];
    Arrays.setAll(
        outside,
        cell ->
            lanes[cell / columns]
                * (pixels.endOf(cell % columns) - pixels.startOf(cell % columns)));
  }

  /** Moves a span of one lane's time from the caller, or from NONE, to the function. */
  void add(int row, int function, int caller, long start, long end) {
    long from = Math.max(start, pixels.from());
    long to = Math.min(end, pixels.to());
    for (int pixel = from < to ? pixels.at(from) : 0; from < to; pixel++) {
      long next = Math.min(to, pixels.endOf(pixel));
      add(row * columns + pixel, function, next - from);
      add(row * columns + pixel, caller, from - next);
      from = next;
    }
  }

  /** For each pixel, row after row, the function; NONE where most time is outside every call. */
  int[] winners() {
    long[] best = outside.clone();
    int[] winners = new int[best.length];
    Arrays.fill(winners, NONE);
    for (int function = 0; function < common.length; function++) {
      for (int cell = 0; common[function] != null && cell < best.length; cell++) {
        contest(best, winners, cell, function, common[function][cell]);
      }
    }
    for (int at = 0; at < rare.size(); at++) {
      contest(best, winners, (int) rare.get(at, 0), (int) rare.get(at, 1), rare.get(at, 2));
    }
    return winners;
  }

  private static void contest(long[] best, int[] winners, int cell, int function, long time) {
    if (time > best[cell] || (time == best[cell] && time > 0 && function > winners[cell])) {
      best[cell] = time;
      winners[cell] = function;
    }
  }

  private void add(int cell, int function, long time) {
    if (function != NONE && common[function] == null && arrays < MOST_ARRAYS) {
      common[function] = new long[outside.length];
      arrays++;
    }
    long[] times = function == NONE ? outside : common[function];
    if (times != null) {
      times[cell] += time;
    } else {
      rare.add(rare.at(cell, function), 2, time);
    }
  }
}
