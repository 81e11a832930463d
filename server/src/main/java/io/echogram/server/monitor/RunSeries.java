package io.echogram.server.monitor;

import static io.echogram.schemas.Values.UNKNOWN;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.summingLong;

import io.echogram.analysis.run.Summary;
import io.echogram.server.monitor.Reading.Link;
import java.util.List;
import java.util.Map;
import java.util.function.ToLongFunction;

/** The series that come from a reading of the stores. */
final class RunSeries {
  /** Echogram has fewer, but any producer can name a kind. */
  private static final int MOST_ANOMALY_KINDS = 100;

  private record Kind(String name, String severity) {}

  private RunSeries() {}

  static void add(Reading reading, Series series) {
    series.gauge(
        "reading.age.seconds",
        (System.nanoTime() - reading.takenNanos()) / 1e9,
        "How long ago the figures of runs were read from the stores.");
    series.counter(
        "rejected.records",
        reading.rejectedRecords(),
        "Records of the events topic that could not be used.");
    addTotals(reading.runs(), series);
    addAnomalies(reading.runs(), series);
    reading
        .verdicts()
        .forEach(
            (run, verdict) ->
                verdict
                    .counts()
                    .forEach(
                        (kind, count) ->
                            series
                                .with("run", run)
                                .with("kind", kind.name())
                                .with("severity", kind.severity().label())
                                .gauge(
                                    "run.findings",
                                    count,
                                    "Findings of a running or recent run.")));
    for (Reading.Watched run : reading.watched()) {
      Series own = series.with("run", run.summary().run());
      addRun(run.summary(), own);
      run.health().addTo(own);
      run.busiestLinks().forEach(link -> addLink(link, own));
    }
  }

  /** Gauges, because deleting a run lowers them, which rate() would take for a restart. */
  private static void addTotals(List<Summary> runs, Series series) {
    for (String status : List.of(Summary.RUNNING, Summary.COMPLETE, Summary.INCOMPLETE)) {
      series
          .with("status", status)
          .gauge("runs", sum(runs, run -> run.status().equals(status) ? 1 : 0), "Stored runs.");
    }
    series.gauge("events", sum(runs, Summary::events), "Events of all stored runs.");
    series.gauge("messages", sum(runs, Summary::messages), "Messages of all stored runs.");
    series.gauge(
        "pending.sends",
        sum(runs, Summary::sendsInFlight),
        "Sends of running runs that wait for their receive.");
  }

  private static void addAnomalies(List<Summary> runs, Series series) {
    Map<Kind, Long> counts =
        runs.stream()
            .flatMap(run -> run.anomalies().stream())
            .collect(
                groupingBy(
                    anomaly -> new Kind(anomaly.kind(), anomaly.severity()),
                    summingLong(Summary.Noted::count)));
    counts.entrySet().stream()
        .sorted(Map.Entry.<Kind, Long>comparingByValue().reversed())
        .limit(MOST_ANOMALY_KINDS)
        .forEach(
            count ->
                series
                    .with("kind", count.getKey().name())
                    .with("severity", count.getKey().severity())
                    .gauge("anomalies", count.getValue(), "Anomalies of all stored runs."));
  }

  private static void addRun(Summary run, Series series) {
    series.counter("run.events", run.events(), "Events of a running run.");
    series.counter("run.messages", run.messages(), "Messages of a running run.");
    if (run.bytes() != null) {
      series.counter("run.bytes", run.bytes(), "The size of a running run's messages.");
    }
    series.gauge(
        "run.pending.sends",
        (double) run.sendsInFlight(),
        "A running run's sends that wait for their receive.");
    series.gauge(
        "run.trace.time.seconds", run.endS(), "The trace time of a running run's latest event.");
    if (run.idleS() != null) {
      series.gauge("run.idle.seconds", run.idleS(), "How long a running run has had no event.");
    }
  }

  private static void addLink(Link link, Series run) {
    Series series = run.with("sender", link.sender()).with("receiver", link.receiver());
    series.counter("link.messages", link.messages(), "Messages on a busy link of a running run.");
    if (link.bytes() != UNKNOWN) {
      series.counter("link.bytes", link.bytes(), "Bytes on a busy link of a running run.");
    }
    series.gauge(
        "link.latency.p99.seconds",
        link.latencyP99S(),
        "The 99th percentile of latency on a busy link since its run began, in trace time.");
  }

  private static double sum(List<Summary> runs, ToLongFunction<Summary> figure) {
    return (double) runs.stream().mapToLong(figure).sum();
  }
}
