package io.echogram.schemas.anomaly;

import static io.echogram.schemas.anomaly.Severity.NOTE;
import static io.echogram.schemas.anomaly.Severity.WARNING;

/** Anomalies of laying a run onto a SimGrid platform. They touch the network figures only. */
public final class PlatformAnomalies {
  public static final Anomaly MISSING_ROUTE =
      new Anomaly(
          "missing_route",
          WARNING,
          "Messages between these hosts load no network link. Check that the platform and the"
              + " hostfile are the run's own.");
  public static final Anomaly RANK_NOT_ON_PLATFORM =
      new Anomaly(
          "rank_not_on_platform",
          WARNING,
          "This rank's messages load no network link. Give the run's own --platform and"
              + " --hostfile.");
  public static final Anomaly DEFAULT_PLACEMENT =
      new Anomaly(
          "default_placement",
          WARNING,
          "If the run had a hostfile, the network figures are wrong until you give it with"
              + " --hostfile. If it had none, they are right.");
  public static final Anomaly PLATFORM_CHANGED =
      new Anomaly(
          "platform_changed",
          WARNING,
          "If the platform was edited since the run, the network figures are wrong: give the run's own with --platform. If it was only copied, they are right.");

  public static final Anomaly ROUTING_WITHOUT_LINKS =
      new Anomaly(
          "routing_without_links",
          NOTE,
          "Only the wired links of these routes are counted, and only they add to a route's"
              + " latency.");
  public static final Anomaly UNROUTED_MESSAGE =
      new Anomaly(
          "unrouted_message",
          WARNING,
          "The network tables lack these messages. Routes are known only where a send names its"
              + " receiver, as in SMPI, OTF and OTF2 traces.");

  public static final Anomaly UNROUTED_COLLECTIVE =
      new Anomaly(
          "unrouted_collective",
          NOTE,
          "The links and the network tables lack the traffic of these calls. With SimGrid,"
              + " --cfg=tracing/smpi/internals:yes records it.");

  private PlatformAnomalies() {}
}
