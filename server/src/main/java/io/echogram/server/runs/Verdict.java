package io.echogram.server.runs;

import io.echogram.analysis.check.Findings;
import io.echogram.analysis.check.Incidents;
import io.echogram.analysis.run.RunView;
import io.echogram.schemas.anomaly.Severity;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A run's findings, counted.
 *
 * @param counts by kind, in the findings' order
 * @param incident the kind of the gravest incident that a running run is in
 */
public record Verdict(Map<Kind, Long> counts, @Nullable String incident) {
  public record Kind(String name, Severity severity) {}

  public static Verdict of(RunView run) {
    Map<Kind, Long> counts = new LinkedHashMap<>();
    Findings.of(run)
        .forEach(
            finding ->
                counts.merge(new Kind(finding.kind().label(), finding.severity()), 1L, Long::sum));
    return new Verdict(
        counts,
        Incidents.ongoing(run).stream().map(each -> each.kind().label()).findFirst().orElse(null));
  }

  long count(Severity severity) {
    return counts.entrySet().stream()
        .filter(each -> each.getKey().severity == severity)
        .mapToLong(Map.Entry::getValue)
        .sum();
  }

  @Nullable String firstError() {
    return counts.keySet().stream()
        .filter(kind -> kind.severity == Severity.ERROR)
        .map(Kind::name)
        .findFirst()
        .orElse(null);
  }
}
