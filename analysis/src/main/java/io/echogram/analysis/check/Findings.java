package io.echogram.analysis.check;

import io.echogram.analysis.run.DetailDroppedException;
import io.echogram.analysis.run.Query;
import io.echogram.analysis.run.RangeCache;
import io.echogram.analysis.run.RunView;
import io.echogram.analysis.run.Summary;
import io.echogram.schemas.Durations;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Runs every check on a run, and ranks what they find. */
public final class Findings {
  private static final Comparator<Finding> ORDER =
      Comparator.comparing(Finding::severity)
          .thenComparingDouble(each -> -each.cost())
          .thenComparing(Finding::message);

  private final List<Finding> ranked;

  /** Whether a deadlock, a time limit or an abort ended the run. */
  private final boolean ended;

  private Findings(RunView run) {
    List<Finding> all = new ArrayList<>(ofEnding(run));
    ended =
        all.stream()
            .anyMatch(
                each ->
                    each.kind() == FindingKind.DEADLOCK
                        || each.kind() == FindingKind.TIME_LIMIT
                        || (run.catalog().isChecked() && each.kind() == FindingKind.ABORTED));
    RecordingGaps recording = new RecordingGaps(run);

    new FeedProblems(run).check(all);
    all.addAll(Incidents.findings(run, ended));
    new MessageErrors(run, recording).check(all);
    new Mismatches(run, recording).check(all);
    unlessDropped(() -> new CollectiveErrors(run, recording).check(all));
    unlessDropped(() -> WindowErrors.check(run, recording, all));
    ReplayChecks.check(run, recording, all);
    recording.check(all);
    // Performance does not matter in a run that deadlocks or aborts.
    if (!ended) {
      StarvedRanks.check(run, all);
      unlessDropped(() -> new Inefficiencies(run, Query.ALL).check(all));
    }
    unlessDropped(() -> HotSpots.check(run, all));
    if (run.hasDropped()) {
      all.add(
          FindingKind.NOT_CHECKED.finding(
              "The single calls and messages before "
                  + Durations.describe(run.detailFrom())
                  + " have been dropped by --keep.",
              "Totals and windows cover the whole run. Checks that read single calls or messages, or replay the run, do not.",
              "To have those too, give --keep more room.",
              0));
    }
    ranked = all.stream().sorted(ORDER).toList();
  }

  private Findings(RunView run, Findings whole, Query range) {
    List<Finding> all = new ArrayList<>(whole.ranked);
    ended = whole.ended;
    if (!ended) {
      all.removeIf(finding -> Inefficiencies.finds(finding.kind()));
      new Inefficiencies(run, range).check(all);
    }
    ranked = all.stream().sorted(ORDER).toList();
  }

  /** One note stands for all checks that would need the dropped detail. */
  private static void unlessDropped(Runnable check) {
    try {
      check.run();
    } catch (DetailDroppedException e) {
      // What the check has found until then stands.
    }
  }

  /** Those that tell how it ended, among the faults of single ranks. They cost little. */
  private static List<Finding> ofEnding(RunView run) {
    List<Finding> found = new ArrayList<>();
    RankFaults faults = new RankFaults(run);
    faults.check(found);
    new Deadlocks(run).check(faults.hasAbort(), found);
    return found;
  }

  /** Why a run's length says nothing of its program, as in "deadlocked"; null if it does. */
  public static @Nullable String whyBroken(RunView run) {
    if (run.isRunning()) {
      return "is still running";
    }
    for (Finding ending : ofEnding(run)) {
      String why =
          switch (ending.kind()) {
            case DEADLOCK -> "deadlocked";
            case ABORTED -> "failed";
            case ENDS_IN_CALLS, TIME_LIMIT -> "was cut off";
            default -> null;
          };
      if (why != null) {
        return why;
      }
    }
    return Summary.of(run).status().equals(Summary.COMPLETE) ? null : "was cut off";
  }

  /** Errors, then warnings, then notes; among each, the costliest first. */
  public static List<Finding> of(RunView run) {
    return whole(run).ranked;
  }

  /** The same, but the waits, polling, imbalances and I/O are those of a query's range. */
  public static List<Finding> of(RunView run, Query query) {
    Query range = query.rangeOnly();
    return range.isWholeRun()
        ? of(run)
        : RangeCache.once(run, Findings.class, range, same -> new Findings(run, whole(run), range))
            .ranked;
  }

  private static Findings whole(RunView run) {
    return run.once(
        Findings.class,
        same -> run.shared(Findings.class, Findings.class, () -> new Findings(run)));
  }
}
