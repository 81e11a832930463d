package io.echogram.schemas.anomaly;

import static io.echogram.schemas.anomaly.Severity.ERROR;
import static io.echogram.schemas.anomaly.Severity.NOTE;
import static io.echogram.schemas.anomaly.Severity.WARNING;

/** Anomalies of JSON lines and of the input topic. */
public final class InputAnomalies {
  public static final Anomaly UNKNOWN_FIELD =
      new Anomaly(
          "unknown_field",
          NOTE,
          "The field was passed over. Check its spelling if it should count.");
  public static final Anomaly OUT_OF_ORDER =
      new Anomaly(
          "out_of_order",
          WARNING,
          "Calls, gaps and pairs may be wrong from there on. Write each rank's events in the order"
              + " of time.");
  public static final Anomaly OTHER_FUNCTION_LEFT =
      new Anomaly(
          "other_function_left",
          WARNING,
          "The innermost call was left. Check that every enter has its leave.");
  public static final Anomaly MISSING_BATCH =
      new Anomaly(
          "missing_batch",
          ERROR,
          "Its events are missing, and later pairs may be shifted. Look on the rejected topic, and"
              + " number each source's batches 0, 1, 2 and so on.");
  public static final Anomaly ID_ON_ONE_END =
      new Anomaly(
          "id_on_one_end",
          WARNING,
          "Such ends were paired in order when the run ended, with those that were left. Give the"
              + " id to both ends or to neither.");

  private InputAnomalies() {}
}
