package io.echogram.schemas.anomaly;

import static io.echogram.schemas.anomaly.Severity.ERROR;
import static io.echogram.schemas.anomaly.Severity.NOTE;
import static io.echogram.schemas.anomaly.Severity.WARNING;

import java.util.Set;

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

  public static final Anomaly TIME_IN_SECONDS =
      new Anomaly(
          "time_in_seconds",
          ERROR,
          "The times were rounded to whole nanoseconds, so durations are lost. Multiply seconds by"
              + " 1,000,000,000.");
  public static final Anomaly TIME_ROUNDED =
      new Anomaly(
          "time_rounded",
          NOTE,
          "The times were rounded to whole nanoseconds. If they are in another unit, such as"
              + " seconds, convert them.");
  public static final Anomaly REJECTED_BATCH =
      new Anomaly(
          "rejected_batch",
          ERROR,
          "Its events are missing; the batch is on the rejected topic. Mend the producer, and run it"
              + " again under a new name.");
  public static final Anomaly STRAY_BATCH =
      new Anomaly(
          "stray_batch",
          ERROR,
          "Its events are missing; the batch is on the rejected topic. Give 'sources' the number of"
              + " writers, and set 'last' only on each writer's last batch.");
  public static final Anomaly NAME_REUSED =
      new Anomaly(
          "name_reused",
          WARNING,
          "The results are those of the earlier execution alone. Give each execution a new name, or"
              + " delete the run first.");
  public static final Anomaly MENDED_BATCH =
      new Anomaly("mended_batch", NOTE, "Nothing is missing, since a good batch took its place.");

  /** These are noted on the run itself, since its sources have ended or are not concerned. */
  public static final Set<String> OF_THE_RUN =
      Set.of(STRAY_BATCH.kind(), NAME_REUSED.kind(), MENDED_BATCH.kind());

  private InputAnomalies() {}
}
