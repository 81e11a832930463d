package io.echogram.analysis.time;

import io.echogram.analysis.run.Catalog;
import io.echogram.analysis.run.RunView;
import io.echogram.schemas.Values;
import io.echogram.schemas.anomaly.LiveAnomalies;
import io.echogram.schemas.anomaly.RecorderGaps;
import io.echogram.schemas.anomaly.Severity;
import io.echogram.schemas.avro.AnomalyCount;
import io.echogram.schemas.avro.TraitKind;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Why an end has no partner. */
public final class UnmatchedReasons {
  private final Catalog catalog;
  private final Activity activity;
  private final boolean running;
  private final boolean damaged;

  public UnmatchedReasons(RunView run) {
    catalog = run.catalog();
    activity = Activity.of(run);
    running = run.isRunning();
    damaged = !damage(run).isEmpty();
  }

  /**
   * The anomalies by which events were lost. SimGrid aborts on a deadlock, but ends its trace
   * first.
   */
  public static List<AnomalyCount> damage(RunView run) {
    List<Activity.Rank> stuck = Activity.of(run).inCalls();
    boolean ended =
        !stuck.isEmpty() && stuck.stream().allMatch(rank -> rank.destroyed != Values.UNKNOWN);
    return run.state().getAnomalies().stream()
        .filter(
            each ->
                each.getSeverity().equals(Severity.ERROR.label())
                    && !(ended && each.getKind().equals(LiveAnomalies.SIMULATION_FAILED.kind())))
        .toList();
  }

  /**
   * @param peer the rank that should have had the partner, or NONE
   * @param excuse the end's own, as a text id
   */
  public String of(boolean send, long peer, long excuse) {
    if (running) {
      return send ? "in flight" : "its send has not been read yet";
    }
    String gap = recordingGap(send, peer, excuse);
    if (send && isBlocked(peer) && (!damaged || gap == null)) {
      return "never received: "
          + catalog.name(peer)
          + (damaged ? " is still in " : " is blocked in ")
          + catalog.function(Objects.requireNonNull(activity.rank(peer)).openSite)
          + (damaged ? " where the incomplete trace ends" : "")
          + (catalog.trait(peer, TraitKind.OMITS_RECEIVES).isPresent() && gap != null
              ? "; but " + gap
              : "");
    }
    if (gap != null) {
      return gap;
    }
    if (damaged) {
      return "the trace is incomplete, and may have lost its " + (send ? "receive" : "send");
    }
    return send ? "never received" : "the trace has no send for it";
  }

  /** The recorder's own gap that accounts for the end, if the peer has calls that fall into it. */
  public @Nullable String recordingGap(boolean send, long peer, long excuse) {
    if (excuse != Values.NONE) {
      return catalog.text(excuse);
    }
    String gap = catalog.traitText(peer, send ? TraitKind.OMITS_RECEIVES : TraitKind.OMITS_SENDS);
    Activity.Rank rank = activity.rank(peer);
    boolean general = RecorderGaps.EZTRACE.equals(gap) || RecorderGaps.UNVOUCHED.equals(gap);
    return send && general && rank != null && rank.usesMpi && !rank.postsReceives ? null : gap;
  }

  /** Whether a rank ends inside an MPI call. */
  public boolean isBlocked(long rank) {
    Activity.Rank found = activity.rank(rank);
    return found != null && found.openSite != Values.NONE;
  }

  /** Whether the trace has ended and is whole, so that what it lacks did not happen. */
  public boolean isWhole() {
    return !running && !damaged;
  }
}
