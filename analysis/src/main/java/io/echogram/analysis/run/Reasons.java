package io.echogram.analysis.run;

import static io.echogram.schemas.Values.NONE;

import io.echogram.schemas.anomaly.Severity;
import io.echogram.schemas.avro.TraitKind;
import org.jspecify.annotations.Nullable;

/** Why an end has no partner. */
public final class Reasons {
  private final Catalog catalog;
  private final boolean running;
  private final boolean damaged;

  public Reasons(RunView run) {
    catalog = run.catalog();
    running = run.isRunning();
    damaged =
        run.state().getAnomalies().stream()
            .anyMatch(a -> a.getSeverity().equals(Severity.ERROR.label()));
  }

  /**
   * The recorder's own gap that accounts for the end, if there is one.
   *
   * @param peer the rank that should have had the partner, or NONE
   * @param excuse the end's own, as a text id
   */
  public @Nullable String recordingGap(boolean send, long peer, long excuse) {
    return excuse != NONE
        ? catalog.text(excuse)
        : catalog.traitText(peer, send ? TraitKind.OMITS_RECEIVES : TraitKind.OMITS_SENDS);
  }

  /** Whether the trace has ended and is whole, so that what it lacks did not happen. */
  public boolean isWhole() {
    return !running && !damaged;
  }

  public String of(boolean send, long peer, long excuse) {
    if (running) {
      return send ? "in flight" : "its send has not been read yet";
    }
    String gap = recordingGap(send, peer, excuse);
    if (gap != null) {
      return gap;
    }
    if (damaged) {
      return "the trace is incomplete, and may have lost its " + (send ? "receive" : "send");
    }
    return send ? "never received" : "the trace has no send for it";
  }
}
