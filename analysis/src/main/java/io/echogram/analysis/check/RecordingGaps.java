package io.echogram.analysis.check;

import io.echogram.analysis.clock.Clocks;
import io.echogram.analysis.run.Reasons;
import io.echogram.analysis.run.RunView;
import io.echogram.analysis.time.Activity;
import io.echogram.schemas.Durations;
import io.echogram.schemas.anomaly.Anomaly;
import io.echogram.schemas.anomaly.ArchiveAnomalies;
import io.echogram.schemas.anomaly.Severity;
import io.echogram.schemas.avro.AnomalyCount;
import io.echogram.schemas.avro.TraitKind;
import java.util.List;
import java.util.stream.IntStream;

/** What a trace can be trusted for, and the findings that say where it cannot. */
final class RecordingGaps {
  private final RunView run;

  RecordingGaps(RunView run) {
    this.run = run;
  }

  boolean has(Anomaly kind) {
    return run.state().getAnomalies().stream().anyMatch(each -> each.getKind().equals(kind.kind()));
  }

  /** Whether the trace is undamaged, and follows every rank out of its last MPI call. */
  boolean reachesTheEnd() {
    return new Reasons(run).isWhole() && Activity.of(run).inCalls().isEmpty();
  }

  /** Whether events are known to be missing, so that the k-th record need not be the k-th call. */
  boolean hasHoles() {
    return !damage().isEmpty()
        || has(ArchiveAnomalies.UNCERTAIN_ORDER)
        || (run.catalog().count(TraitKind.OMITS_SENDS) > 0
            && !has(ArchiveAnomalies.RECORDING_MAY_BE_PARTIAL));
  }

  void check(List<Finding> findings) {
    for (AnomalyCount damage : damage()) {
      findings.add(
          new Finding(
              Severity.NOTE,
              "incomplete_trace",
              "The trace is incomplete (" + damage.getKind() + "), so errors may have gone unseen.",
              damage.getFirstPosition() + ": " + damage.getDetail(),
              damage.getRemedy(),
              1));
    }
    checkClocks(findings);
  }

  private List<AnomalyCount> damage() {
    return run.state().getAnomalies().stream()
        .filter(each -> each.getSeverity().equals(Severity.ERROR.label()))
        .toList();
  }

  private void checkClocks(List<Finding> findings) {
    Clocks clocks = Clocks.of(run);
    boolean suspect = has(ArchiveAnomalies.UNSYNCHRONISED_CLOCKS) && !clocks.areCorrected();
    if (!clocks.disagree() && !suspect) {
      return;
    }
    String evidence =
        clocks.earlyReceives() > 0
            ? Phrases.countWas(clocks.earlyReceives(), "receive") + " stamped before the send."
            : clocks.disagree()
                ? "A rank leaves a collective before another has entered it."
                : "The recorder starts each rank's clock on its own.";
    if (clocks.areCorrected()) {
      findings.add(
          new Finding(
              Severity.NOTE,
              "clock_drift",
              "No constant offsets bring the ranks' clocks into agreement.",
              "After correction: " + evidence,
              "Trust only latencies and waits well above the most negative latency in links.",
              1));
      return;
    }
    var offsets = IntStream.of(run.catalog().ranks()).mapToLong(clocks::offset).summaryStatistics();
    findings.add(
        new Finding(
            Severity.WARNING,
            Clocks.SKEW,
            "The ranks' clocks "
                + (clocks.disagree()
                    ? "are up to "
                        + Durations.describe(offsets.getMax() - offsets.getMin())
                        + " apart"
                    : "may disagree")
                + ", which falsifies latencies, waits and the critical path.",
            evidence,
            "Read the trace again with --correct-clocks. The clocks table has the offsets.",
            Double.POSITIVE_INFINITY));
  }
}
