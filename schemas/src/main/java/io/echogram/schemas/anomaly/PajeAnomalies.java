package io.echogram.schemas.anomaly;

import static io.echogram.schemas.anomaly.Severity.ERROR;
import static io.echogram.schemas.anomaly.Severity.NOTE;
import static io.echogram.schemas.anomaly.Severity.WARNING;

/** Anomalies of a Paje trace from any producer. */
public final class PajeAnomalies {
  public static final Anomaly DAMAGED_LINE =
      new Anomaly(
          "damaged_line", ERROR, "The line was skipped. Mend it, or copy or make the trace again.");
  public static final Anomaly UNKNOWN_EVENT =
      new Anomaly(
          "unknown_event", WARNING, "The event is not part of Paje, and its lines were skipped.");
  public static final Anomaly NOT_UTF8 =
      new Anomaly(
          "not_utf8",
          WARNING,
          "Some letters of a name are shown as a replacement mark. Save the trace as UTF-8.");
  public static final Anomaly TOPOLOGY_LINK =
      new Anomaly(
          "topology_link", NOTE, "These links draw the platform, and are not counted as messages.");
  public static final Anomaly LINK_VALUE_DROPPED =
      new Anomaly(
          "link_value_dropped",
          NOTE,
          "The links have too many different values to keep. They are counted, but exported"
              + " without one.");

  public static final Anomaly EVENTS_ELSEWHERE =
      new Anomaly(
          "events_elsewhere",
          ERROR,
          "That file is not read, so the container's events are missing. Join the files into one trace.");
  public static final Anomaly MIGRATION =
      new Anomaly(
          "migration",
          NOTE,
          "Nothing to do: the actor stays one rank, and its move is no message. Routes are those of its first host.");

  private PajeAnomalies() {}
}
