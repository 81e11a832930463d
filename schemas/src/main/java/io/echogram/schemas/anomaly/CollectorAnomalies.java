package io.echogram.schemas.anomaly;

/** Anomalies of what the collector recorded. */
public final class CollectorAnomalies {
  public static final Anomaly RANK_FAILED =
      new Anomaly(
          "rank_failed",
          Severity.ERROR,
          "The results cover all that the ranks did. The job's own output tells why it ended.");
  public static final Anomaly ENDED_BY_CHECK =
      new Anomaly(
          "ended_by_check",
          Severity.ERROR,
          "The results cover all that the ranks did. Mend the deadlock, and check again.");
  public static final Anomaly TIME_LIMIT =
      new Anomaly(
          "time_limit",
          Severity.ERROR,
          "The results cover all that the ranks did. Mend the hang, or raise --time-limit.");
  public static final Anomaly RECORDING_STOPPED =
      new Anomaly(
          "recording_stopped",
          Severity.ERROR,
          "The job went on, and the results cover it up to there. Record to a disk with more room, or raise --limit.");
  public static final Anomaly NOT_RECORDED =
      new Anomaly(
          "not_recorded",
          Severity.WARNING,
          "The results lack that process. Give each program the collector for its MPI, and a folder that every node can write to.");
  public static final Anomaly FAILED_CALL =
      new Anomaly(
          "failed_call",
          Severity.WARNING,
          "What it began may show as unmatched. Check the arguments of the call.");
  public static final Anomaly OUTSIDE_WORLD =
      new Anomaly(
          "outside_world",
          Severity.NOTE,
          "Only the ranks of MPI_COMM_WORLD are recorded, so this is timed but is no message.");
  public static final Anomaly NO_PLACES =
      new Anomaly(
          "no_places",
          Severity.NOTE,
          "Its calls have no function and no line. Read the folder where the program is, as it was built, with binutils installed.");

  public static final Anomaly NOT_SAMPLED =
      new Anomaly(
          "not_sampled",
          Severity.NOTE,
          "The time outside MPI has no functions. To time parts of it, put them between echogram_begin and echogram_end.");

  private CollectorAnomalies() {}
}
