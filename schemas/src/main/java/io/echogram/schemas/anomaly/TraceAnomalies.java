package io.echogram.schemas.anomaly;

import static io.echogram.schemas.anomaly.Severity.ERROR;
import static io.echogram.schemas.anomaly.Severity.NOTE;
import static io.echogram.schemas.anomaly.Severity.WARNING;

/** Anomalies that a trace of any format can have. */
public final class TraceAnomalies {
  public static final Anomaly CUT_OFF =
      new Anomaly(
          "cut_off",
          ERROR,
          "The results cover what was written. Copy the trace again, or let the run finish.");
  public static final Anomaly UNREADABLE =
      new Anomaly(
          "unreadable",
          ERROR,
          "The results cover the trace up to this point. Fix the cause named.");
  public static final Anomaly LEAVE_WITHOUT_ENTER =
      new Anomaly(
          "leave_without_enter",
          WARNING,
          "The recording began inside a call or nests badly; that call's time is not counted.");
  public static final Anomaly UNFINISHED_CALL =
      new Anomaly(
          "unfinished_call",
          NOTE,
          "The call is counted up to the end of its container or of the trace.");
  public static final Anomaly TIME_STEPS_BACK =
      new Anomaly(
          "time_steps_back",
          NOTE,
          "A call or a value ends before it starts, and is given no duration. Sort the trace by"
              + " time if its times matter.");
  public static final Anomaly BACKDATED_VALUE =
      new Anomaly(
          "backdated_value",
          NOTE,
          "The change counts from its own time on, which is right for SimGrid's additions and"
              + " subtractions. If the trace sets values out of order, sort it by time.");
  public static final Anomaly RECEIVE_BEFORE_SEND =
      new Anomaly(
          "receive_before_send",
          WARNING,
          "The ranks' clocks disagree, which falsifies latencies and waits. Use --correct-clocks.");
  public static final Anomaly NO_SIZES =
      new Anomaly(
          "no_sizes",
          WARNING,
          "Bytes are unknown. With SimGrid, add --cfg=tracing/smpi/display-sizes:yes.");
  public static final Anomaly UNMATCHED_SEND =
      new Anomaly("unmatched_send", WARNING, "The unmatched table lists each with its reason.");
  public static final Anomaly UNMATCHED_RECEIVE =
      new Anomaly("unmatched_receive", WARNING, "The unmatched table lists each with its reason.");

  public static final Anomaly SOURCE_NOT_ENDED =
      new Anomaly(
          "source_not_ended",
          ERROR,
          "The results cover what had come. For the whole run, delete it and feed it again.");
  public static final Anomaly TWO_TRACES =
      new Anomaly(
          "two_traces",
          ERROR,
          "Two ingests wrote different traces to this run at once. Delete it and ingest again.");

  public static final Anomaly PROCESSING_FAILED =
      new Anomaly(
          "processing_failed",
          Severity.ERROR,
          "The results lack events from there on. Delete the run, and ingest it again with more memory or a larger topic.max.message.bytes.");

  private TraceAnomalies() {}
}
