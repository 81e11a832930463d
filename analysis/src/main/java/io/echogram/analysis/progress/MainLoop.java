package io.echogram.analysis.progress;

import static io.echogram.schemas.Values.UNKNOWN;

import io.echogram.analysis.measure.Cells;
import io.echogram.analysis.measure.progress.LoopTotals;
import io.echogram.analysis.run.Catalog;
import io.echogram.analysis.run.Folders;
import io.echogram.analysis.run.Query;
import io.echogram.analysis.run.RunView;
import io.echogram.schemas.Steps;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Which of the loops that the recorder has found are the program's main loop. Each rank has found
 * its own, and the run's steps are those of the rank with the median count.
 */
public final class MainLoop {
  /** A later loop counts once it has run for so long, however long the main one had. */
  private static final long NEW_PHASE_NS = 10_000_000_000L;

  /**
   * One loop of one lane.
   *
   * @param usual how long its latest steps took, or UNKNOWN
   */
  record Loop(
      int lane,
      int site,
      int callsPerStep,
      long steps,
      long time,
      long first,
      long last,
      long usual) {}

  /** A rank's main loop, and those of the program's other long phases, the longest first. */
  public record OfRank(int rank, List<Loop> loops) {
    public int lane() {
      return loops.get(0).lane;
    }

    public long steps() {
      return loops.stream().mapToLong(Loop::steps).sum();
    }

    public long meanStep() {
      return loops.stream().mapToLong(Loop::time).sum() / Math.max(1, steps() - loops.size());
    }

    /** How long its latest steps took. */
    public long usualStep() {
      long usual = loops.stream().max(Comparator.comparingLong(Loop::last)).orElseThrow().usual;
      return usual == UNKNOWN ? meanStep() : usual;
    }

    /** When its first step ended. */
    public long first() {
      return loops.stream().mapToLong(Loop::first).min().orElseThrow();
    }

    public long last() {
      return loops.stream().mapToLong(Loop::last).max().orElseThrow();
    }

    public boolean has(long lane, long site) {
      return loops.stream().anyMatch(loop -> loop.lane == lane && loop.site == site);
    }

    boolean has(long lane, long site, long callsPerStep) {
      for (Loop loop : loops) {
        if (loop.lane == lane && loop.site == site && loop.callsPerStep == callsPerStep) {
          return true;
        }
      }
      return false;
    }
  }

  private final Map<Integer, OfRank> ranks = new HashMap<>();
  private final Catalog names;
  private final @Nullable OfRank median;
  private final String whyNone;

  private MainLoop(RunView run) {
    Cells cells = run.cells(LoopTotals.MEASURE, Query.ALL);
    names = run.catalog();
    Map<Integer, List<Loop>> found = new HashMap<>();
    for (int cell = 0; cell < cells.size(); cell++) {
      Loop loop =
          new Loop(
              cells.rows().id(cell, LoopTotals.LANE),
              cells.rows().id(cell, LoopTotals.SITE),
              cells.rows().id(cell, LoopTotals.CALLS_PER_STEP),
              cells.get(cell, LoopTotals.STEPS),
              cells.get(cell, LoopTotals.TIME),
              cells.get(cell, LoopTotals.FIRST),
              cells.get(cell, LoopTotals.LAST),
              LoopTotals.usualStep(cells, cell));
      if (loop.steps > 1) {
        found.computeIfAbsent(rankOf(loop.lane), rank -> new ArrayList<>()).add(loop);
      }
    }
    found.forEach(
        (rank, loops) -> {
          if (loops.stream().anyMatch(MainLoop::isNamed)) {
            loops.removeIf(loop -> !isNamed(loop));
          }
          ranks.put(rank, new OfRank(rank, counted(loops)));
        });
    // Where only some ranks call the marker, the others' loops may be different ones.
    boolean named = found.values().stream().flatMap(List::stream).anyMatch(MainLoop::isNamed);
    List<OfRank> byCount =
        ranks.values().stream()
            .filter(each -> isNamed(each.loops.get(0)) == named)
            .sorted(
                Comparator.comparingLong(OfRank::steps).thenComparing(OfRank::rank, names::compare))
            .toList();
    median = byCount.isEmpty() ? null : byCount.get((byCount.size() - 1) / 2);
    whyNone =
        (run.isRunning() ? "No loop has been found yet" : "No loop was found")
            + ". If there is one, mark its steps with --step or echogram_step().";
  }

  public static MainLoop of(RunView run) {
    return run.once(MainLoop.class, MainLoop::new);
  }

  /** Null if the rank has no loop. */
  public @Nullable OfRank ofRank(int rank) {
    return ranks.get(rank);
  }

  /** The rank whose steps are the run's; null if no rank has a loop. */
  public @Nullable OfRank median() {
    return median;
  }

  /** As in "each MPI_Allreduce at a.c:20", or "every 2 calls of MPI_Send"; null without a loop. */
  public @Nullable String marker() {
    return median == null
        ? null
        : String.join(", and ", median.loops.stream().map(this::marker).distinct().toList());
  }

  /** Why there is no loop, or what to doubt about it; null if there is nothing to say. */
  public @Nullable String note() {
    String asked = names.properties().get(Steps.PROPERTY);
    if (asked == null) {
      return median == null ? whyNone : null;
    }
    if (median == null || !isNamed(median.loops.get(0))) {
      return "'"
          + asked
          + "' of --step was not seen to repeat, "
          + (median == null ? "and no other loop was found." : "so another call marks the steps.");
    }
    return names.sites().get(median.loops.get(0).site).getSampled()
        ? "'"
            + asked
            + "' is only sampled, so a call that is short and makes no MPI call can be missed. echogram_step() is exact."
        : null;
  }

  int rankOf(long lane) {
    return names.lanes().get((int) lane).getContainer();
  }

  private String marker(Loop loop) {
    if (isNamed(loop)) {
      return "each " + names.properties().getOrDefault(Steps.PROPERTY, Steps.MARKER);
    }
    String source = names.source(loop.site);
    String caller = names.sites().get(loop.site).getCaller();
    return (loop.callsPerStep == 1 ? "each " : "every " + loop.callsPerStep + " calls of ")
        + names.function(loop.site)
        + (caller == null ? "" : " in " + caller)
        + (source == null ? "" : " at " + Folders.omit(source));
  }

  private static boolean isNamed(Loop loop) {
    return loop.callsPerStep == Steps.NAMED;
  }

  /** Leaves out the loops of set-up and output, and those of other threads. */
  private List<Loop> counted(List<Loop> loops) {
    loops.sort(
        Comparator.comparing((Loop loop) -> !names.call(loop.site).isMpi())
            .thenComparingLong(loop -> -loop.time)
            .thenComparingLong(Loop::first)
            .thenComparing(loop -> names.lanes().get(loop.lane).getName()));
    Loop main = loops.get(0);
    return loops.stream()
        .filter(loop -> loop.lane == main.lane)
        .filter(loop -> names.call(loop.site).isMpi() == names.call(main.site).isMpi())
        .filter(
            loop ->
                loop.time >= main.time / 4
                    || (loop.first >= main.last && loop.time >= NEW_PHASE_NS))
        .toList();
  }
}
