package io.echogram.analysis.check;

import io.echogram.analysis.run.RunView;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/** Runs every check on a run, and ranks what they find. */
public final class Findings {
  private final List<Finding> ranked;

  private Findings(RunView run) {
    List<Finding> all = new ArrayList<>();
    RecordingGaps recording = new RecordingGaps(run);
    new Deadlocks(run).check(all);
    new Feeding(run).check(all);
    new Stalls(run).check(all);
    new MessageErrors(run, recording).check(all);
    new CollectiveErrors(run, recording).check(all);
    recording.check(all);
    // How fast a run is on its way into a deadlock is of no interest.
    if (all.stream().noneMatch(each -> each.kind().equals("deadlock"))) {
      new TimeSinks(run).check(all);
    }
    HotSpots.check(run, all);
    all.sort(Comparator.comparing(Finding::severity).thenComparingDouble(each -> -each.cost()));
    ranked = List.copyOf(all);
  }

  /** Errors, then warnings, then notes; among each, the costliest first. */
  public static List<Finding> of(RunView run) {
    return run.once(Findings.class, Findings::new).ranked;
  }
}
