package io.echogram.analysis.predict;

import io.echogram.analysis.clock.Clocks;
import io.echogram.analysis.run.Query;
import io.echogram.analysis.run.RunView;
import io.echogram.analysis.time.Starvation;
import io.echogram.schemas.anomaly.ArchiveAnomalies;
import java.util.ArrayList;
import java.util.List;

/** What makes the recorded times themselves a poor base for fixes and predictions. */
final class Doubts {
  private Doubts() {}

  /** A sentence each. */
  static List<String> of(RunView run, Query range) {
    List<String> all = new ArrayList<>();
    List<Starvation> starved = Starvation.of(run, range);
    if (!starved.isEmpty()) {
      all.add(
          "The gains are rough, since %s had no processor for %s%% of its time: measure again on cores of its own."
              .formatted(
                  run.catalog().name(starved.get(0).rank()),
                  Math.round(100 * starved.get(0).use().starvedShare())));
    }
    if (!Clocks.of(run).areCorrected()
        && run.state().getAnomalies().stream()
            .anyMatch(
                each -> each.getKind().equals(ArchiveAnomalies.UNSYNCHRONISED_CLOCKS.kind()))) {
      all.add("The ranks' clocks may disagree, and then some waiting passes for transfer time.");
    }
    if (run.unmatched() > 0) {
      all.add("The trace lacks the receives of some sends, so the replay does not wait for those.");
    }
    return all;
  }
}
