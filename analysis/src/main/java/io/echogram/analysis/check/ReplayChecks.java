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
    Catalog names = run.catalog();

    if (run.isRunning()
        || !recording.reachesTheEnd()
        || !names.records(Feature.REQUESTS)
        || findings.stream().anyMatch(each -> each.kind() == FindingKind.COLLECTIVE_MISMATCH)) {
      return;
    }
    String why =
        recording.hasHoles()
                || names.count(TraitKind.OMITS_SENDS) + names.count(TraitKind.OMITS_RECEIVES) > 0
            ? "its recording has gaps"
            : Walk.whyNot(run);
    try {
      if (why == null) {
        new PotentialDeadlocks(run).check(findings);
        if (names.records(Feature.WILDCARDS)) {
          new MessageRaces(run).check(findings);
        }
      }
    } catch (TooLargeException e) {
      why = e.why();
    }
    if (why != null && names.isChecked()) {
      findings.add(
          FindingKind.NOT_CHECKED.finding(
              "Potential deadlocks and message races were not checked.",
              "These checks replay the run, which is not possible since " + why + ".",
              "The other checks have run.",
              0));
    }
  }
}
