package io.echogram.analysis.measure.time;

import static io.echogram.analysis.measure.Cells.Fold.SUM;

import io.echogram.analysis.fact.Fact;
import io.echogram.analysis.fact.WaitRow;
import io.echogram.analysis.measure.Cells;
import io.echogram.analysis.measure.Measure;
import io.echogram.analysis.measure.Scope;
import io.echogram.schemas.Values;
import io.echogram.schemas.rows.CallRow;
import io.echogram.schemas.rows.Rows;
import io.echogram.schemas.rows.TimeCategory;
import java.util.List;
import java.util.Set;

/**
 * Where each lane enters and leaves each {@link TimeCategory} other than useful work, and where
 * each rank's waits begin and end, by window. A call adds its span to its own category, and takes
 * it from that of the time around it.
 *
 * <p>A long call would fill a cell in every window that it crosses. Its two edges take two at most:
 * an entry counts 1 and adds its time, an exit counts -1 and takes its time away. The time inside
 * calls from a to b is then {@code open * (b - a) + count * b - times}, with {@code open} calls
 * under way at a. The sums may wrap around, which that formula undoes.
 */
public final class CategoryEdges extends Measure {
  public static final CategoryEdges MEASURE = new CategoryEdges();

  public static final int WINDOW = 0;
  public static final int RANK = 1;

  /** NONE for waits. */
  public static final int LANE = 2;

  /** The ordinal of a category. A wait has that of the call that waits. */
  public static final int CATEGORY = 3;

  public static final int COUNT = 4;
  public static final int TIMES = 5;

  /** Marks a run whose calls a release before 0.3.0 recorded, which knew only MPI and the rest. */
  public static final int UNCATEGORISED = -1;

  private CategoryEdges() {
    super(
        90,
        Set.of(Fact.CALLS, Fact.WAITS),
        List.of(Key.ROUND_WINDOW, Key.RANK, Key.LANE, Key.OTHER),
        List.of(SUM, SUM));
  }

  /** Takes a span that is added to a category, or with the sign -1 taken from it. */
  public interface SpanVisitor {
    void accept(int rank, int lane, int category, int sign, long start, long end);
  }

  /** Shows the spans that are measured here. */
  public static void spans(Fact fact, Rows rows, SpanVisitor visitor) {
    if (fact == Fact.WAITS) {
      for (WaitRow wait = new WaitRow(rows); wait.next(); ) {
        visitor.accept(
            wait.rank(), Values.NONE, wait.category().ordinal(), 1, wait.start(), wait.end());
      }
      return;
    }
    for (CallRow call = new CallRow(rows); call.next(); ) {
      long start = call.start();
      long end = call.end();
      TimeCategory own = call.category();
      TimeCategory outer = call.outerCategory();
      if (start == end || own == outer) {
        continue;
      }
      if (own != TimeCategory.USEFUL) {
        visitor.accept(call.rank(), call.lane(), own.ordinal(), 1, start, end);
      }
      if (outer != TimeCategory.USEFUL) {
        visitor.accept(call.rank(), call.lane(), outer.ordinal(), -1, start, end);
      }
      if (!call.isCategorised()) {
        visitor.accept(call.rank(), call.lane(), UNCATEGORISED, 1, start, end);
      }
    }
  }

  @Override
  public void add(Fact fact, Rows rows, Scope scope, Cells cells) {
    spans(
        fact,
        rows,
        (rank, lane, category, sign, start, end) -> {
          if (scope.contains(start)) {
            long window = scope.window(start);
            int cell = cells.at(window, rank, lane, category);
            if (end < scope.endOf(window)) {
              cells.add(cell, TIMES, sign * (start - end));
              return;
            }
            cells.add(cell, COUNT, sign);
            cells.add(cell, TIMES, sign * start);
          }
          if (scope.contains(end)) {
            int cell = cells.at(scope.window(end), rank, lane, category);
            cells.add(cell, COUNT, -sign);
            cells.add(cell, TIMES, -sign * end);
          }
        });
  }
}
