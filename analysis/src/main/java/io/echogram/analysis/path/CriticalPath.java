package io.echogram.analysis.path;

import io.echogram.analysis.fact.Fact;
import io.echogram.analysis.fact.WaitRow;
import io.echogram.analysis.run.Catalog;
import io.echogram.analysis.run.Page;
import io.echogram.analysis.run.Query;
import io.echogram.analysis.run.RunView;
import io.echogram.analysis.time.Activity;
import io.echogram.analysis.time.UnknownWaits;
import io.echogram.schemas.rows.Rows;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/**
 * The chain of ranks that set a finished run's length. It is found backwards from the rank that
 * ends last: where that rank stopped waiting, the path goes over to the rank that it waited for.
 */
public final class CriticalPath {
  /** The path is on this rank from start to end. */
  public record Step(long start, long end, int rank) {}

  private final List<Step> steps = new ArrayList<>();
  private final Catalog names;
  private int rank;
  private long time;

  private CriticalPath(RunView run) {
    names = run.catalog();
    Optional<Activity.Rank> last = run.isRunning() ? Optional.empty() : lastToEnd(Activity.of(run));
    if (last.isEmpty()) {
      return;
    }
    rank = last.get().id;
    time = last.get().end();
    crossFinalize(Activity.of(run), last.get());
    List<Page> pages = new ArrayList<>(run.pages(Fact.WAITS));

    UnknownWaits unknownWaits = UnknownWaits.of(run);
    pages.sort(Comparator.comparingLong(Page::last).reversed());
    Rows held = new Rows(Fact.WAITS.width());
    int sortAt = 0;
    for (Page page : pages) {
      if (held.size() >= sortAt) {
        held = walk(held, page.last());
        sortAt = 2 * held.size();
      }
      for (WaitRow wait = new WaitRow(page.rows()); wait.next(); ) {
        if (!wait.isOverlapped() && !unknownWaits.isMisjoined(wait.kind(), wait.site())) {
          held.add(wait.rows(), wait.row());
        }
      }
    }
    walk(held, Long.MIN_VALUE);
    goBackTo(run.start());
    Collections.reverse(steps);
  }

  /** The steps in time order, cut to the query's range. A running run has none. */
  public static List<Step> steps(RunView run, Query query) {
    return run.once(CriticalPath.class, CriticalPath::new).steps.stream()
        .map(s -> new Step(Math.max(s.start, query.from()), Math.min(s.end, query.to()), s.rank))
        .filter(step -> step.start < step.end)
        .toList();
  }

  /** Merges shorter steps up to a length, under the rank that has most of it. */
  public static List<Step> thin(List<Step> steps, long resolution) {
    List<Step> thinned = new ArrayList<>();
    Map<Integer, Long> times = new TreeMap<>();
    for (int next = 0; next < steps.size(); times.clear()) {
      long start = steps.get(next).start();
      long end;
      do {
        Step step = steps.get(next++);
        times.merge(step.rank(), step.end() - step.start(), Long::sum);
        end = step.end();
      } while (end - start < resolution
          && next < steps.size()
          && steps.get(next).end() - end < resolution);
      int rank = Collections.max(times.entrySet(), Map.Entry.comparingByValue()).getKey();
      if (!thinned.isEmpty() && thinned.get(thinned.size() - 1).rank() == rank) {
        start = thinned.remove(thinned.size() - 1).start();
      }
      thinned.add(new Step(start, end, rank));
    }
    return thinned;
  }

  private static Optional<Activity.Rank> lastToEnd(Activity activity) {
    List<Activity.Rank> mpi = activity.mpiRanks();
    return (mpi.isEmpty() ? activity.ranks() : mpi)
        .stream()
            .max(
                Comparator.comparingLong(Activity.Rank::end)
                    .thenComparingLong(each -> each.lastSeen)
                    .thenComparingInt(each -> -each.id));
  }

  /**
   * Ranks are held in MPI_Finalize until the last has come, so which of them ends last is chance.
   */
  private void crossFinalize(Activity activity, Activity.Rank last) {
    Activity.Rank latest =
        Collections.max(activity.ranks(), Comparator.comparingLong(each -> each.finalizeEntry));
    if (last.finalized
        && latest.finalizeEntry > last.finalizeEntry
        && latest.finalizeEntry <= last.finalizeExit) {
      goBackTo(latest.finalizeEntry);
      rank = latest.id;
    }
  }

  /** Follows the waits that end after a time, latest first, and gives the others. */
  private Rows walk(Rows waits, long after) {
    int[] order = WaitRow.BY_END.numbers(waits);
    WaitRow wait = new WaitRow(waits);
    int to = order.length;
    while (to > 0 && wait.at(order[to - 1]).end() > after) {
      long end = wait.at(order[to - 1]).end();
      int from = to;
      boolean onPath = false;
      for (; from > 0 && wait.at(order[from - 1]).end() == end; from--) {
        onPath |= wait.at(order[from - 1]).rank() == rank;
      }
      if (onPath && end <= time) {
        cross(wait, Arrays.copyOfRange(order, from, to), end);
      }
      to = from;
    }
    Rows earlier = new Rows(waits.width(), to);
    for (int at = 0; at < to; at++) {
      earlier.add(waits, order[at]);
    }
    return earlier;
  }

  /** Takes all the waits that end at one instant, since the cause of one may be in another. */
  private void cross(WaitRow wait, int[] rows, long end) {
    Map<Integer, Integer> causes = new HashMap<>();
    for (int row : rows) {
      wait.at(row);
      causes.merge(wait.rank(), wait.cause(), Math::min);
    }
    goBackTo(end);
    for (Integer cause = causes.remove(rank); cause != null; cause = causes.remove(rank)) {
      rank = cause;
    }
  }

  private void goBackTo(long earliest) {
    long start = Math.max(earliest, names.born(rank));
    if (start >= time) {
      return;
    }
    boolean sameRank = !steps.isEmpty() && steps.get(steps.size() - 1).rank == rank;
    long end = sameRank ? steps.remove(steps.size() - 1).end : time;
    steps.add(new Step(start, end, rank));
    time = start;
  }
}
