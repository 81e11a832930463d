package io.echogram.server.monitor;

import io.echogram.analysis.check.Finding;
import io.echogram.analysis.check.FindingKind;
import io.echogram.analysis.check.Incidents;
import io.echogram.analysis.progress.MainLoop;
import io.echogram.analysis.progress.MemoryUse;
import io.echogram.analysis.run.Query;
import io.echogram.analysis.run.RunView;
import io.echogram.analysis.time.TimeSplit;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How a running run is doing now.
 *
 * @param incidents the kind of each that goes on
 * @param loop null if none has been found
 * @param lately how the ranks have spent the last minute, or less of a run with many events
 * @param memory null without readings
 */
record Health(
    List<FindingKind> incidents,
    MainLoop.@Nullable OfRank loop,
    TimeSplit lately,
    @Nullable MemoryUse memory) {
  private static final long LATELY_NS = 60_000_000_000L;

  static Health of(RunView run) {
    Query recent = run.recent();
    Query lately = recent.within(Math.max(recent.from(), run.reached() - LATELY_NS), recent.to());
    List<MemoryUse> memory = MemoryUse.windows(run, Query.ALL);
    return new Health(
        Incidents.ongoing(run).stream().map(Finding::kind).toList(),
        MainLoop.of(run).median(),
        TimeSplit.whole(run, lately),
        memory.isEmpty() ? null : memory.get(memory.size() - 1));
  }

  void addTo(Series series) {
    for (FindingKind kind : Incidents.KINDS) {
      series
          .with("kind", kind.label())
          .gauge(
              "run.incidents",
              (double) incidents.stream().filter(kind::equals).count(),
              "The incidents that a running run is in now.");
    }
    if (loop != null) {
      boolean still =
          incidents.contains(FindingKind.STALLED) || incidents.contains(FindingKind.DEADLOCK);
      series.counter("run.steps", loop.steps(), "Steps of a running run's main loop.");
      series.gauge(
          "run.step.rate",
          still ? 0 : 1e9 / Math.max(1, loop.usualStep()),
          "A running run's latest steps per second of trace time; 0 in a stall.");
    }
    addEfficiency(series, "load_balance", lately.loadBalance());
    addEfficiency(series, "communication", lately.communicationEfficiency());
    addEfficiency(series, "parallel", lately.parallelEfficiency());
    if (memory != null) {
      series.gauge(
          "run.rank.memory.max.bytes",
          (double) memory.most(),
          "The resident memory of a running job's largest rank.");
    }
  }

  private static void addEfficiency(Series series, String factor, double value) {
    if (Double.isFinite(value)) {
      series
          .with("factor", factor)
          .gauge("run.efficiency", value, "A running run's efficiency in its latest minute.");
    }
  }
}
