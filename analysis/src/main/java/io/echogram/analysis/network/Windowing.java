package io.echogram.analysis.network;

import io.echogram.analysis.measure.Scope;
import io.echogram.analysis.measure.TooLargeException;
import io.echogram.analysis.run.Query;
import io.echogram.analysis.run.RunView;
import java.util.ArrayList;
import java.util.List;

/**
 * The windows over which a query's spans are spread. A span gives a row in each window that it
 * reaches, so their number must be bounded, and they are worked through a block at a time.
 *
 * @param first the first window that holds some of the run
 * @param last the last one; less than first if there is none
 */
public record Windowing(Scope scope, long first, long last) {
  /** The run's own width is widened where it would give more windows than this. */
  public static final int MOST_BY_DEFAULT = 10_000;

  private static final int MOST_ON_REQUEST = 100_000;
  private static final int BLOCK_CELLS = 1 << 19;

  public static Windowing of(RunView run, Query query, int mostByDefault) {
    Windowing windows = at(run, run.scope(query));
    if (query.window() > 0) {
      if (windows.count() > MOST_ON_REQUEST) {
        throw new TooLargeException("it would have more than " + MOST_ON_REQUEST + " windows");
      }
      return windows;
    }
    for (long width = Scope.roundWidth(run.duration(query));
        windows.count() > mostByDefault;
        width *= 10) {
      windows = at(run, run.scope(query.withWindow(width)));
    }
    return windows;
  }

  private static Windowing at(RunView run, Scope scope) {
    boolean empty = scope.overlap(run.start(), run.end() + 1) == 0;
    return empty
        ? new Windowing(scope, 0, -1)
        : new Windowing(scope, scope.firstWindow(run.start()), scope.lastWindow(run.end() + 1));
  }

  public long count() {
    return last - first + 1;
  }

  /** Runs of windows, each short enough to hold a cell for every series in every window. */
  public List<Windowing> blocks(int series) {
    int step = Math.max(1, BLOCK_CELLS / Math.max(1, series));
    List<Windowing> blocks = new ArrayList<>();
    for (long from = first; from <= last; from += step) {
      long to = Math.min(last, from + step - 1);
      blocks.add(
          new Windowing(new Scope(scope.startOf(from), scope.endOf(to), scope.width()), from, to));
    }
    return blocks;
  }

  /** A query for just these windows, and for all ranks. */
  public Query query() {
    return Query.between(scope.from(), scope.to()).withWindow(scope.width());
  }
}
