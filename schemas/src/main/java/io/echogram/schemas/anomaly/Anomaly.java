package io.echogram.schemas.anomaly;

import io.echogram.schemas.avro.AnomalyCount;

/**
 * A kind of oddity in a recording. The kinds are constants in this package, one class per source.
 *
 * @param kind its name in snake case; programs rely on it, so it never changes
 * @param severity {@link Severity#ERROR} means that data was lost, and makes the run incomplete
 * @param remedy what the user can do, as a sentence
 */
public record Anomaly(String kind, Severity severity, String remedy) {
  public AnomalyCount count(long times, String position, String detail) {
    return new AnomalyCount(kind, severity.label(), times, position, detail, remedy);
  }
}
