package io.echogram.analysis.time;

import static io.echogram.analysis.measure.Cells.Fold.MAX;
import static io.echogram.analysis.measure.Cells.Fold.MIN;
import static io.echogram.analysis.measure.Cells.Fold.SUM;
import static io.echogram.schemas.Values.NONE;

import io.echogram.analysis.fact.Fact;
import io.echogram.analysis.measure.Cells;
import io.echogram.analysis.measure.TooLargeException;
import io.echogram.analysis.measure.time.Profile;
import io.echogram.analysis.run.Listing;
import io.echogram.analysis.run.Query;
import io.echogram.analysis.run.RunView;
import io.echogram.schemas.rows.CallRow;
import io.echogram.schemas.rows.Rows;
import java.util.List;
import java.util.function.Consumer;

/**
 * Lists a run's calls, whole or thinned for a timeline.
 *
 * <p>In thinning, a call as long as the resolution stays as it is. On each lane and depth, the
 * shorter calls that begin in one step of the resolution become one interval under the function
 * that took longest, and neighbours that would look the same become one as well.
 */
public final class CallIntervals {
  /** One call, or several that have been merged. */
  public record Interval(
      int lane,
      int site,
      long start,
      long end,
      long depth,
      long calls,
      long busy,
      boolean unfinished) {}

  private static final int LANE = 0;
  private static final int DEPTH = 1;
  private static final int STEP = 2;
  private static final int SITE = 3;
  private static final int START = 4;
  private static final int END = 5;
  private static final int CALLS = 6;
  private static final int BUSY = 7;
  private static final int UNFINISHED = 8;
  private static final int WIDTH = 9;

  private static final int MOST_KEPT = 1_000_000;

  /** Neighbours look the same if they are as busy to within one of this many shades. */
  private static final int SHADES = 4;

  private final long resolution;
  private final Rows kept = new Rows(WIDTH);
  private final Cells brief = new Cells(4, List.of(MIN, MAX, SUM, SUM, MAX));

  private CallIntervals(long resolution) {
    this.resolution = resolution;
  }

  /** Those that touch the query's range, in the order entered. */
  public static Listing<CallRow> listing(RunView run, Query query) {
    return new Listing<>(
        run, Fact.CALLS, query, call -> isWanted(call, query), CallRow.BY_START_AND_DEPTH);
  }

  /** The same calls, with those that are shorter than the resolution merged. */
  public static void forEach(
      RunView run, Query query, long resolution, Consumer<Interval> visitor) {
    CallIntervals intervals = new CallIntervals(resolution);
    run.forEach(
        Fact.CALLS,
        query,
        CallRow::new,
        call -> {
          if (isWanted(call, query)) {
            intervals.add(call);
          }
        });
    Rows rows = intervals.finish();
    for (int row : rows.order(START, LANE, DEPTH, END, SITE)) {
      visitor.accept(
          new Interval(
              rows.id(row, LANE),
              rows.id(row, SITE),
              rows.get(row, START),
              rows.get(row, END),
              rows.get(row, DEPTH),
              rows.get(row, CALLS),
              rows.get(row, BUSY),
              rows.get(row, UNFINISHED) != 0));
    }
  }

  private static boolean isWanted(CallRow call, Query query) {
    return query.keepsRank(call.rank())
        && Profile.touches(call.start(), call.end(), query.from(), query.to());
  }

  private void add(CallRow call) {
    long lane = call.lane();
    long depth = call.depth();
    long site = call.site();
    long start = call.start();
    long end = call.end();
    long unfinished = call.isUnfinished() ? 1 : 0;
    if (end - start >= resolution) {
      if (kept.size() == MOST_KEPT) {
        throw new TooLargeException("over " + MOST_KEPT + " calls are longer than the resolution");
      }
      kept.add(lane, depth, 0, site, start, end, call.calls(), end - start, unfinished);
      return;
    }
    int cell = brief.at(lane, depth, Math.floorDiv(start, resolution), site);
    brief.min(cell, START, start);
    brief.max(cell, END, end);
    brief.add(cell, CALLS, call.calls());
    brief.add(cell, BUSY, end - start);
    brief.max(cell, UNFINISHED, unfinished);
  }

  /** The intervals, in no order. Call it once. */
  private Rows finish() {
    Rows steps = byStep();
    for (int step = 0; step < steps.size(); step++) {
      if (step > 0 && looksLike(steps, step - 1, step)) {
        widen(kept, steps, step);
      } else {
        kept.add(steps, step);
      }
    }
    return kept;
  }

  private Rows byStep() {
    Rows cells = brief.rows();
    Rows steps = new Rows(WIDTH);
    int[] order = cells.order(LANE, DEPTH, STEP, SITE);
    int[] sameStep = {LANE, DEPTH, STEP};
    int longest = NONE;
    for (int cell : order) {
      if (longest == NONE || cells.compare(longest, cell, sameStep) != 0) {
        steps.add(cells, cell);
        longest = cell;
      } else {
        widen(steps, cells, cell);
        longest = cells.get(cell, BUSY) > cells.get(longest, BUSY) ? cell : longest;
        steps.set(steps.size() - 1, SITE, cells.get(longest, SITE));
      }
    }
    return steps;
  }

  private boolean looksLike(Rows steps, int earlier, int later) {
    return steps.compare(earlier, later, LANE, DEPTH, SITE) == 0
        && steps.get(later, START) - steps.get(earlier, END) < resolution
        && shade(steps, earlier) == shade(steps, later);
  }

  private static int shade(Rows steps, int step) {
    double length = Math.max(1, steps.get(step, END) - steps.get(step, START));
    return Math.min(SHADES - 1, (int) (SHADES * (steps.get(step, BUSY) / length)));
  }

  /** Adds a row to the last interval. */
  private static void widen(Rows intervals, Rows from, int row) {
    int last = intervals.size() - 1;
    intervals.set(last, START, Math.min(intervals.get(last, START), from.get(row, START)));
    intervals.set(last, END, Math.max(intervals.get(last, END), from.get(row, END)));
    intervals.set(last, CALLS, intervals.get(last, CALLS) + from.get(row, CALLS));
    intervals.set(last, BUSY, intervals.get(last, BUSY) + from.get(row, BUSY));
    intervals.set(last, UNFINISHED, intervals.get(last, UNFINISHED) | from.get(row, UNFINISHED));
  }
}
