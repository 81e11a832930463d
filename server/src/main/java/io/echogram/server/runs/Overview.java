package io.echogram.server.runs;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import io.echogram.analysis.network.Routes;
import io.echogram.analysis.run.RunView;
import io.echogram.analysis.run.Summary;
import io.echogram.schemas.anomaly.Severity;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * A run's summary as it is shown. The components are JSON fields, beside those of the summary.
 *
 * @param created when its first events were processed
 * @param errors how many findings are errors; null while they are being worked out
 * @param firstError the kind of the first of those
 * @param incident the kind of the gravest incident that a running run is in
 * @param hasPlatform whether it was read with a SimGrid platform
 */
public record Overview(
    @JsonUnwrapped Summary summary,
    Map<String, String> labels,
    String created,
    @Nullable Long errors,
    @Nullable Long warnings,
    @Nullable String firstError,
    @Nullable String incident,
    boolean hasPlatform) {
  public static Overview of(RunView run) {
    return of(run, Summary.of(run), Verdict.of(run));
  }

  static Overview of(RunView run, Summary summary, @Nullable Verdict verdict) {
    return new Overview(
        summary,
        new TreeMap<>(run.state().getLabels()),
        Instant.ofEpochMilli(run.created()).truncatedTo(ChronoUnit.SECONDS).toString(),
        verdict == null ? null : verdict.count(Severity.ERROR),
        verdict == null ? null : verdict.count(Severity.WARNING),
        verdict == null ? null : verdict.firstError(),
        verdict == null ? null : verdict.incident(),
        Routes.hasPlatform(run.catalog()));
  }
}
