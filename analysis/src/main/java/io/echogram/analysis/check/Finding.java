package io.echogram.analysis.check;

import io.echogram.schemas.anomaly.Severity;
import org.jspecify.annotations.Nullable;

/**
 * Something wrong or slow in the traced program, or a gap in what its trace can show.
 *
 * @param kind a name for scripts, which never changes
 * @param cost roughly the share of the run that it accounts for; it ranks findings of one severity
 * @param rank the one to look at first
 * @param source the line of the call in which it shows
 */
public record Finding(
    Severity severity,
    String kind,
    String message,
    String evidence,
    String nextStep,
    double cost,
    @Nullable String rank,
    @Nullable String source) {
  Finding(
      Severity severity,
      String kind,
      String message,
      String evidence,
      String nextStep,
      double cost) {
    this(severity, kind, message, evidence, nextStep, cost, null, null);
  }

  Finding at(@Nullable String rank, @Nullable String source) {
    return new Finding(severity, kind, message, evidence, nextStep, cost, rank, source);
  }

  public boolean isError() {
    return severity == Severity.ERROR;
  }
}
