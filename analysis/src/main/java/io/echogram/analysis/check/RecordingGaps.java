package io.echogram.analysis.check;

import io.echogram.analysis.clock.Clocks;
import io.echogram.analysis.run.Catalog;
import io.echogram.analysis.run.Folders;
import io.echogram.analysis.run.Query;
import io.echogram.analysis.run.RunView;
import io.echogram.analysis.time.Activity;
import io.echogram.analysis.time.UnknownWaits;
import io.echogram.analysis.time.UnmatchedReasons;
import io.echogram.schemas.Durations;
import io.echogram.schemas.MpiCall;
import io.echogram.schemas.RecorderKind.Feature;
import io.echogram.schemas.anomaly.Anomaly;
import io.echogram.schemas.anomaly.ArchiveAnomalies;
import io.echogram.schemas.anomaly.CollectorAnomalies;
import io.echogram.schemas.anomaly.LiveAnomalies;
import io.echogram.schemas.anomaly.RecorderGaps;
import io.echogram.schemas.anomaly.TraceAnomalies;
import io.echogram.schemas.avro.AnomalyCount;
import io.echogram.schemas.avro.TraitKind;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** What a trace can be trusted for, and the findings that say where it cannot. */
final class RecordingGaps {
  /** Damage that loses only what would have come last. */
  private static final Set<String> ENDINGS =
      Stream.of(
              TraceAnomalies.CUT_OFF,
              TraceAnomalies.SOURCE_NOT_ENDED,
              LiveAnomalies.SIMULATION_FAILED,
              LiveAnomalies.SIMULATION_INTERRUPTED,
              CollectorAnomalies.RANK_FAILED,
              CollectorAnomalies.ENDED_BY_CHECK,
              CollectorAnomalies.TIME_LIMIT,
              CollectorAnomalies.RECORDING_STOPPED)
          .map(Anomaly::kind)
          .collect(Collectors.toSet());

  private final RunView run;

  RecordingGaps(RunView run) {
    this.run = run;
  }

  boolean has(Anomaly kind) {
    return run.state().getAnomalies().stream().anyMatch(each -> each.getKind().equals(kind.kind()));
  }

  /** Whether the trace is undamaged, and follows every rank out of its last MPI call. */
  boolean reachesTheEnd() {
    return new UnmatchedReasons(run).isWhole() && Activity.of(run).inCalls().isEmpty();
  }

  /** Whether events are known to be missing, so that the k-th record need not be the k-th call. */
  boolean hasHoles() {
    return UnmatchedReasons.damage(run).stream().anyMatch(each -> !ENDINGS.contains(each.getKind()))
        || has(ArchiveAnomalies.UNCERTAIN_ORDER)
        || IntStream.of(run.catalog().ranks())
            .anyMatch(
                rank ->
                    RecorderGaps.SWITCHED_OFF.equals(
                        run.catalog().traitText(rank, TraitKind.OMITS_SENDS)));
  }

  void check(List<Finding> findings) {
    for (AnomalyCount damage : UnmatchedReasons.damage(run)) {
      findings.add(
          FindingKind.INCOMPLETE_TRACE.finding(
              "The trace is incomplete ("
                  + damage.getKind().replace('_', ' ')
                  + "), so errors may have gone unseen.",
              Folders.omit(
                  damage.getFirstPosition() + ": " + damage.getDetail(), damage.getFirstPosition()),
              damage.getRemedy(),
              1));
    }
    checkClocks(findings);
    checkWaits(findings);
    checkNames(findings);
  }

  private void checkWaits(List<Finding> findings) {
    Map<String, List<UnknownWaits.UnknownWait>> byReason =
        UnknownWaits.of(run).all().stream()
            .collect(
                Collectors.groupingBy(
                    UnknownWaits.UnknownWait::why, TreeMap::new, Collectors.toList()));
    // The finding about the calls that never return says all that there is to say of those.
    byReason.remove(UnknownWaits.UNFINISHED);
    byReason.forEach(
        (why, unknownWaits) -> {
          long time = unknownWaits.stream().mapToLong(UnknownWaits.UnknownWait::time).sum();
          findings.add(
              FindingKind.UNKNOWN_WAITS.finding(
                  "The waits of "
                      + Phrases.names(
                          unknownWaits.stream().map(UnknownWaits.UnknownWait::rank).distinct(),
                          run.catalog())
                      + " are not known, so the critical path and the ranks that are blamed may be wrong.",
                  "Up to "
                      + Durations.describe(time)
                      + " of their time in MPI calls may be waiting.",
                  why,
                  (double) time / Math.max(1, run.duration(Query.ALL)) / unknownWaits.size()));
        });
  }

  private void checkNames(List<Finding> findings) {
    Catalog names = run.catalog();
    Set<MpiCall.Kind> kinds =
        IntStream.range(0, names.sites().size())
            .mapToObj(site -> names.call(site).kind())
            .collect(Collectors.toSet());
    if (kinds.contains(MpiCall.Kind.REPLAYED)) {
      findings.add(
          FindingKind.UNNAMED_CALLS.finding(
              "In this trace of a SimGrid replay, sends, receives, waits and barriers all have the name 'kernel'.",
              "Calls with a message were treated as sends and receives, and the others as barriers. Late receivers cannot be detected.",
              "Use a version of SimGrid after 3.32, which names the calls of a replay.",
              0));
    }
    if (!run.isRunning()
        && Activity.of(run).mpiRanks().isEmpty()
        && names.count(TraitKind.RANK) > 1) {
      findings.add(
          FindingKind.NOT_CHECKED.finding(
              "Waits, balance and deadlocks were not checked.",
              "The trace has no call that is known to wait, such as MPI_Recv.",
              names.records(Feature.SIMULATION)
                  ? "Run the simulation under 'echogram watch', which records the messages and waits of actors."
                  : "Give the program's sending and receiving calls MPI's names in the trace, or use 'echogram record'.",
              0));
    }
  }

  private void checkClocks(List<Finding> findings) {
    Clocks clocks = Clocks.of(run);
    boolean suspect = has(ArchiveAnomalies.UNSYNCHRONISED_CLOCKS) && !clocks.areCorrected();
    if (!clocks.disagree() && !suspect) {
      return;
    }
    String evidence =
        clocks.earlyReceives() > 0
            ? Phrases.countWas(clocks.earlyReceives(), "receive")
                + " timestamped before the matching send."
            : clocks.disagree()
                ? "A rank leaves a collective before another has entered it."
                : "The recorder starts each rank's clock on its own.";
    if (clocks.areCorrected()) {
      findings.add(
          FindingKind.CLOCK_DRIFT.finding(
              "The ranks' clocks drift, so constant offsets cannot fully correct them.",
              "After correction: " + evidence,
              "Trust only the latencies and waits that are much longer than the largest negative latency.",
              1));
      return;
    }
    var offsets = IntStream.of(run.catalog().ranks()).mapToLong(clocks::offset).summaryStatistics();
    findings.add(
        FindingKind.CLOCK_SKEW.finding(
            "The ranks' clocks "
                + (clocks.disagree()
                    ? "are up to "
                        + Durations.describe(offsets.getMax() - offsets.getMin())
                        + " apart"
                    : "may disagree")
                + ", which distorts latencies, waits and the critical path.",
            evidence,
            "Read the trace again with --correct-clocks.",
            Double.POSITIVE_INFINITY));
  }
}
