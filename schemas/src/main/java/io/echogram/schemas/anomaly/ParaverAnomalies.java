package io.echogram.schemas.anomaly;

import static io.echogram.schemas.anomaly.Severity.NOTE;
import static io.echogram.schemas.anomaly.Severity.WARNING;

/** Anomalies of Paraver traces. */
public final class ParaverAnomalies {
  public static final Anomaly MISSING_LABELS =
      new Anomaly(
          "missing_labels",
          WARNING,
          "MPI's calls keep their names. Other functions and counters are shown by number, and"
              + " callers and lines are left out. Put the whole .pcf beside the .prv.");
  public static final Anomaly CHOPPED =
      new Anomaly(
          "chopped",
          NOTE,
          "The results cover this part of the run. Messages and collectives that cross its edges"
              + " are left out, and a call that began before it has the name of its state.");
  public static final Anomaly BURSTS_ONLY =
      new Anomaly(
          "bursts_only",
          WARNING,
          "All time between long bursts of computing counts as MPI, and there are no messages or"
              + " waits. Record in Extrae's detail mode to get them.");
  public static final Anomaly TRACING_OFF =
      new Anomaly(
          "tracing_off",
          WARNING,
          "That time counts as computing. Leave it out with --from and --to.");
  public static final Anomaly UNUSED_RECORD =
      new Anomaly("skipped_record", NOTE, "No table uses these records; Paraver shows them.");
  public static final Anomaly MESSAGE_WITHOUT_CALL =
      new Anomaly(
          "message_without_call",
          WARNING,
          "The message is counted, but its wait is unknown. Check that the trace is sorted by"
              + " time, and that its clocks were synchronised.");

  private ParaverAnomalies() {}
}
