package io.echogram.analysis.time;

import static io.echogram.schemas.Values.UNKNOWN;

import io.echogram.analysis.measure.Cells;
import io.echogram.analysis.measure.Scope;
import io.echogram.analysis.measure.rank.UsageWindows;
import io.echogram.analysis.run.Query;
import io.echogram.analysis.run.RunView;
import io.echogram.analysis.run.Slice;
import io.echogram.schemas.Usage;
import io.echogram.schemas.avro.TraitKind;
import io.echogram.schemas.avro.Variable;
import java.util.List;

/** What the ranks of a real job got of their machines, in a range or in each of its windows. */
public final class RankUsage {
  /** So many windows times ranks are held at a time. */
  private static final int MOST_HELD = 100_000;

  /**
   * Nanoseconds, added up over a rank's threads, and bytes. Each is UNKNOWN without a reading.
   *
   * @param starved the time in which a thread was ready, but had no processor
   */
  public record Use(long cpu, long starved, long peakMemory) {
    static final Use NONE = new Use(UNKNOWN, UNKNOWN, UNKNOWN);

    /** Of the time in which it wanted a processor; 0 if that is not known. */
    public double starvedShare() {
      return cpu == UNKNOWN || starved <= 0 ? 0 : (double) starved / (double) (cpu + starved);
    }
  }

  private final RunView run;
  private final Query query;
  private final Scope windows;
  private final Cells held = UsageWindows.MEASURE.newCells();
  private final List<String> variables;
  private Query heldRange = Query.between(0, 0);

  private RankUsage(RunView run, Query query, long width) {
    this.run = run;
    this.query = query;
    windows = new Scope(query.from(), query.to(), width);
    variables = run.catalog().variables().stream().map(Variable::getName).toList();
  }

  public static RankUsage whole(RunView run, Query query) {
    return new RankUsage(run, query, 0);
  }

  public static RankUsage byWindow(RunView run, Query query) {
    return new RankUsage(run, query, run.scope(query).width());
  }

  /** In the range as a whole. */
  public Use of(int rank) {
    return of(rank, query.from());
  }

  /** In the window that holds a time, if there are windows. Times should come in order. */
  public Use of(int rank, long time) {
    if (run.catalog().trait(rank, TraitKind.NODE).isEmpty()) {
      return Use.NONE;
    }
    if (!heldRange.contains(time)) {
      hold(time);
    }
    long window = windows.width() == 0 ? 0 : windows.window(time);
    return new Use(
        get(window, rank, Usage.CPU_TIME, UsageWindows.RISE),
        get(window, rank, Usage.STARVED_TIME, UsageWindows.RISE),
        get(window, rank, Usage.MEMORY, UsageWindows.PEAK));
  }

  private long get(long window, int rank, String variable, int column) {
    int cell = held.find(window, rank, variables.indexOf(variable), 0);
    return cell < 0 ? UNKNOWN : held.get(cell, column);
  }

  private void hold(long time) {
    boolean whole = windows.width() == 0;
    if (whole) {
      heldRange = query.withWindow(Scope.roundWidth(run.end() - run.start()));
    } else {
      long first = windows.window(time);
      long last =
          Math.min(
              windows.window(run.end()), first + MOST_HELD / run.catalog().count(TraitKind.NODE));
      heldRange =
          query.within(windows.startOf(first), windows.endOf(last)).withWindow(windows.width());
    }
    held.clear();
    run.slices(
        UsageWindows.MEASURE,
        heldRange,
        Slice.Filter.ALL,
        cells -> {
          for (int cell = 0; cell < cells.size(); cell++) {
            held.merge(cells.rows(), cell, whole ? 0 : cells.get(cell, UsageWindows.WINDOW));
          }
        });
  }
}
