package io.echogram.analysis.progress;

import static io.echogram.schemas.Values.NONE;

import io.echogram.analysis.measure.Cells;
import io.echogram.analysis.measure.Scope;
import io.echogram.analysis.measure.TooLargeException;
import io.echogram.analysis.measure.progress.StepWindows;
import io.echogram.analysis.run.Feed;
import io.echogram.analysis.run.Query;
import io.echogram.analysis.run.RunView;
import io.echogram.analysis.run.Slice;
import io.echogram.schemas.Limits;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * The run's steps that end in a window.
 *
 * @param length the part of the window that the run covers
 * @param slowestRank the one with the most work in a step; NONE where no step ends
 */
public record StepRate(long start, long end, long length, long steps, int slowestRank) {
  private static final long MOST_WINDOWS = 1_000_000;

  /** With fewer steps in a window, one more or less would make the rate jump. */
  private static final int STEPS_PER_WINDOW = 8;

  private static final class Window {
    long steps;
    int slowestRank = NONE;
    long mostWork = -1;
  }

  /** Each window of the query's range that the run reaches; none if it has no loop. */
  public static List<StepRate> windows(RunView run, Query query) {
    MainLoop loop = MainLoop.of(run);
    MainLoop.OfRank median = loop.median();
    long until = Math.min(query.to(), Feed.now(run));
    if (median == null || until <= Math.max(query.from(), run.start())) {
      return List.of();
    }
    Query asked = query.rangeOnly().withWindow(width(run, query, median.meanStep()));
    Scope scope = run.scope(asked);
    long first = scope.firstWindow(run.start());
    long last = Math.max(scope.lastWindow(until), scope.lastWindow(median.last() + 1));
    if (last - first >= MOST_WINDOWS) {
      throw new TooLargeException("it has " + (last - first + 1) + " windows");
    }
    Map<Long, Window> windows = new HashMap<>();
    run.slices(
        StepWindows.MEASURE, asked, Slice.Filter.ALL, cells -> add(cells, run, median, windows));
    List<StepRate> rates = new ArrayList<>();
    for (long index = first; index <= last; index++) {
      Window window = windows.getOrDefault(index, new Window());
      long length = scope.overlap(index, run.start(), until);
      // The latest steps of a running run are still on their way.
      if (!run.isRunning() || index < last || length >= scope.width() / 4) {
        rates.add(
            new StepRate(
                scope.startOf(index),
                scope.endOf(index),
                length,
                window.steps,
                window.slowestRank));
      }
    }
    return rates;
  }

  /** NaN if the run covers none of the window. */
  public double perSecond() {
    return length == 0 ? Double.NaN : steps * 1e9 / length;
  }

  /** A width that nobody has chosen is a round one that holds some steps. */
  private static long width(RunView run, Query query, long step) {
    long width = run.scope(query).width();
    if (query.window() > 0 || run.state().getWindowNs() > 0) {
      return width;
    }
    long wanted =
        Math.min(
            STEPS_PER_WINDOW * Math.min(step, Limits.TIME_NS / STEPS_PER_WINDOW),
            run.duration(query) / 4);
    return Math.max(Scope.roundWidth(Feed.now(run) - run.start()), Scope.roundWidthAbove(wanted));
  }

  private static void add(
      Cells cells, RunView run, MainLoop.OfRank median, Map<Long, Window> windows) {
    MainLoop loop = MainLoop.of(run);
    for (int cell = 0; cell < cells.size(); cell++) {
      long lane = cells.get(cell, StepWindows.LANE);
      MainLoop.OfRank rank = loop.ofRank(loop.rankOf(lane));
      if (rank == null
          || !rank.has(
              lane,
              cells.get(cell, StepWindows.SITE),
              cells.get(cell, StepWindows.CALLS_PER_STEP))) {
        continue;
      }
      Window window =
          windows.computeIfAbsent(cells.get(cell, StepWindows.WINDOW), at -> new Window());
      long steps = cells.get(cell, StepWindows.STEPS);
      window.steps += rank.rank() == median.rank() ? steps : 0;
      // Ranks whose steps are of another length, such as a master's, are scaled to the run's.
      long work =
          (long)
              ((double) cells.get(cell, StepWindows.WORK) / steps * rank.steps() / median.steps());
      if (work > window.mostWork
          || (work == window.mostWork
              && run.catalog().compare(rank.rank(), window.slowestRank) < 0)) {
        window.mostWork = work;
        window.slowestRank = rank.rank();
      }
    }
  }
}
