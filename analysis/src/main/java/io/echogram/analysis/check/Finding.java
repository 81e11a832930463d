package io.echogram.analysis.check;

import io.echogram.schemas.anomaly.Severity;

/**
 * Something wrong or slow in the traced program, or a gap in what its trace can show.
 *
 * @param kind a name for scripts, which never changes
 * @param cost roughly the share of the run that it accounts for; it ranks findings of one severity
 */
public record Finding(
    Severity severity, String kind, String message, String evidence, String nextStep, double cost) {

  public boolean isError() {
    return severity == Severity.ERROR;
  }
}
