package io.echogram.analysis.check;

import io.echogram.analysis.measure.TooLargeException;
import io.echogram.analysis.replay.Walk;
import io.echogram.analysis.run.Catalog;
import io.echogram.analysis.run.RunView;
import io.echogram.schemas.RecorderKind.Feature;
import io.echogram.schemas.avro.TraitKind;
import java.util.List;

/** Runs the checks that replay a finished run: potential deadlocks and message races. */
final class ReplayChecks {
  private ReplayChecks() {}

  /**
   * @param findings those so far, after whose errors the run's own order means little
   */
  static void check(RunView run, RecordingGaps recording, List<Finding> findings) {
    if (!run.catalog().records(Feature.REQUESTS)
        || findings.stream().anyMatch(each -> each.kind() == FindingKind.COLLECTIVE_MISMATCH)) {
      return;
    }
    run(
        run,
        recording,
        "Potential deadlocks and message races",
        () -> {
          new PotentialDeadlocks(run).check(findings);
          if (run.catalog().records(Feature.WILDCARDS)) {
            new MessageRaces(run).check(findings);
          }
        },
        findings);
  }

  /** Runs a replay, or notes why a finished run allows none. Gives whether it has run. */
  static boolean run(
      RunView run, RecordingGaps recording, String what, Runnable replay, List<Finding> findings) {
    Catalog names = run.catalog();
    if (run.isRunning() || !recording.reachesTheEnd()) {
      return false;
    }
    String why =
        recording.hasHoles()
                || names.count(TraitKind.OMITS_SENDS) + names.count(TraitKind.OMITS_RECEIVES) > 0
            ? "its recording has gaps"
            : Walk.whyNot(run);
    try {
      if (why == null) {
        replay.run();
      }
    } catch (TooLargeException e) {
      why = e.why();
    }
    if (why != null && names.isChecked()) {
      findings.add(
          FindingKind.NOT_CHECKED.finding(
              what + " were not checked.",
              "These checks replay the run, which is not possible since " + why + ".",
              "The other checks have run.",
              0));
    }
    return why == null;
  }
}
