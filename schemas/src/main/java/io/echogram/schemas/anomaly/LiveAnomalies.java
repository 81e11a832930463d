package io.echogram.schemas.anomaly;

import static io.echogram.schemas.anomaly.Severity.ERROR;

/** How a watched simulation ended, which its trace alone does not tell. */
public final class LiveAnomalies {
  public static final Anomaly SIMULATION_FAILED =
      new Anomaly(
          "simulation_failed",
          ERROR,
          "The results cover what it wrote. Its own output tells the cause, and the timeline shows"
              + " where its ranks were.");
  public static final Anomaly SIMULATION_INTERRUPTED =
      new Anomaly(
          "simulation_interrupted",
          ERROR,
          "The results cover what it wrote. The timeline tells where its ranks were.");

  private LiveAnomalies() {}
}
