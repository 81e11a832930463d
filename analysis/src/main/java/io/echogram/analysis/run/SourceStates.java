package io.echogram.analysis.run;

import io.echogram.analysis.measure.Scope;
import io.echogram.schemas.NaturalOrder;
import io.echogram.schemas.anomaly.Anomaly;
import io.echogram.schemas.anomaly.InputAnomalies;
import io.echogram.schemas.anomaly.TraceAnomalies;
import io.echogram.schemas.avro.AnomalyCount;
import io.echogram.schemas.avro.Phase;
import io.echogram.schemas.avro.RunState;
import io.echogram.schemas.avro.SourceState;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BinaryOperator;

/** A run's progress, as gathered from that of its sources. */
public final class SourceStates {
  private static final Comparator<SourceState> BY_ID =
      Comparator.comparing(SourceState::getId, NaturalOrder::compare);

  private SourceStates() {}

  /** Release 0.1.0 kept the progress of a run's one source as the run's own. */
  public static RunState upgraded(RunState state) {
    if (state.getSources().isEmpty() && !state.getAbandoned()) {
      state.setSources(
          new ArrayList<>(
              List.of(
                  new SourceState(
                      "",
                      state.getPhase() != Phase.RUNNING,
                      state.getAttempt(),
                      state.getPosition(),
                      state.getDigest(),
                      state.getEvents(),
                      state.getStartNs(),
                      state.getWatermarkNs(),
                      state.getWatermarkNs(),
                      state.getProgress(),
                      state.getAnomalies(),
                      null,
                      state.getUpdatedMs()))));
    }
    return state;
  }

  /** Sets the run's own figures from those of its sources. */
  public static void gather(RunState state) {
    List<SourceState> all = state.getSources().stream().sorted(BY_ID).toList();
    // A source without events has no span.
    List<SourceState> timed =
        all.stream().anyMatch(each -> each.getEvents() > 0)
            ? all.stream().filter(each -> each.getEvents() > 0).toList()
            : all;
    state.setPosition(all.stream().mapToLong(SourceState::getPosition).sum());
    state.setDigest(all.stream().mapToLong(SourceState::getDigest).sum());
    state.setEvents(all.stream().mapToLong(SourceState::getEvents).sum());
    state.setStartNs(timed.stream().mapToLong(SourceState::getStartNs).min().orElse(0));
    state.setWatermarkNs(timed.stream().mapToLong(SourceState::getWatermarkNs).max().orElse(0));
    double progress =
        all.stream().mapToDouble(SourceStates::progress).sum() / state.getExpectedSources();
    state.setProgress(Double.isNaN(progress) ? null : progress);
    Map<String, AnomalyCount> anomalies = new LinkedHashMap<>();
    all.forEach(
        source ->
            source
                .getAnomalies()
                .forEach(each -> anomalies.merge(each.getKind(), each, SourceStates::sum)));
    state.getAnomalies().stream()
        .filter(each -> InputAnomalies.OF_THE_RUN.contains(each.getKind()))
        .forEach(each -> anomalies.merge(each.getKind(), each, SourceStates::sum));
    if (state.getAbandoned()) {
      anomalies.put("", notEnded(state, all));
    }
    if (state.getFailure() != null) {
      Anomaly kind = TraceAnomalies.PROCESSING_FAILED;
      anomalies.put(kind.kind(), kind.count(1, state.getSource(), state.getFailure()));
    }
    state.setAnomalies(List.copyOf(anomalies.values()));
  }

  /** Counts one of {@link InputAnomalies#OF_THE_RUN}. */
  public static void note(RunState state, AnomalyCount anomaly) {
    List<AnomalyCount> anomalies = new ArrayList<>(state.getAnomalies());
    anomalies.add(anomaly);
    state.setAnomalies(anomalies);
    gather(state);
  }

  /** The time up to which a partition has all events of all ranks. */
  public static long reached(RunState state) {
    if (state.getPhase() != Phase.RUNNING) {
      return Scope.LATEST;
    }
    return state.getSources().size() < state.getExpectedSources()
        ? Scope.EARLIEST
        : state.getSources().stream()
            .filter(source -> !source.getEnded())
            .mapToLong(SourceState::getReachedNs)
            .min()
            .orElse(Scope.LATEST);
  }

  /** The lead's state, with each source as far as it has come in any partition. */
  static RunState furthest(RunState lead, List<RunState> partitions) {
    String failure =
        partitions.stream()
            .map(RunState::getFailure)
            .filter(Objects::nonNull)
            .findFirst()
            .orElse(null);
    if (lead.getExpectedSources() == 1 && failure == null) {
      return lead;
    }
    Map<String, SourceState> sources = new HashMap<>();
    Comparator<SourceState> further =
        Comparator.comparingLong(SourceState::getPosition)
            .thenComparing(SourceState::getEnded)
            .thenComparingLong(SourceState::getHeardMs);
    partitions.forEach(
        state ->
            state
                .getSources()
                .forEach(each -> sources.merge(each.getId(), each, BinaryOperator.maxBy(further))));
    RunState all = new RunState();
    lead.getSchema().getFields().forEach(field -> all.put(field.pos(), lead.get(field.pos())));
    all.setFailure(failure);
    all.setSources(sources.values().stream().sorted(BY_ID).toList());
    all.setUpdatedMs(partitions.stream().mapToLong(RunState::getUpdatedMs).max().orElseThrow());
    gather(all);
    return all;
  }

  private static AnomalyCount notEnded(RunState state, List<SourceState> sources) {
    List<String> open =
        sources.stream().filter(source -> !source.getEnded()).map(SourceState::getId).toList();
    int unheard = state.getExpectedSources() - sources.size();
    String detail =
        state.getExpectedSources() == 1
            ? "its source had not ended"
            : (open.isEmpty()
                    ? ""
                    : "these sources had not ended: "
                        + String.join(", ", open.subList(0, Math.min(16, open.size()))))
                + (open.isEmpty() || unheard == 0 ? "" : "; ")
                + (unheard == 0 ? "" : unheard + " of its sources had not begun");
    return TraceAnomalies.SOURCE_NOT_ENDED.count(
        (long) open.size() + unheard,
        state.getSource(),
        "the run was finished by a command, and " + detail);
  }

  private static double progress(SourceState source) {
    return source.getEnded() ? 1 : Objects.requireNonNullElse(source.getProgress(), Double.NaN);
  }

  private static AnomalyCount sum(AnomalyCount first, AnomalyCount more) {
    return new AnomalyCount(
        first.getKind(),
        first.getSeverity(),
        first.getCount() + more.getCount(),
        first.getFirstPosition(),
        first.getDetail(),
        first.getRemedy());
  }
}
