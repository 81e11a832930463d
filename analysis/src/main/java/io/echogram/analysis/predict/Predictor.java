package io.echogram.analysis.predict;

import io.echogram.analysis.measure.TooLargeException;
import io.echogram.analysis.network.Routes;
import io.echogram.analysis.run.Query;
import io.echogram.analysis.run.RunView;
import io.echogram.analysis.time.Activity;
import io.echogram.schemas.Values;
import java.util.Arrays;
import java.util.List;
import java.util.function.ToDoubleFunction;
import org.jspecify.annotations.Nullable;

/**
 * Predicts the length of a part of a run under changes. Fixes and predictions both come from here.
 *
 * <p>A first replay keeps the transfers' recorded times. If the platform is known, a second shares
 * its links. If it is not, or does not explain the run, two more give a range.
 */
final class Predictor {
  /** A platform's replay with no change must be this close to the recording, as a share of it. */
  private static final double EXPLAINED = 0.05;

  /**
   * Of the predicted length: transfers that take less, and a range that is narrower, do not matter.
   */
  private static final double NEGLIGIBLE = 0.03;

  /**
   * Each end of a range moves out by up to this share, since the latency in each transfer's time is
   * only estimated.
   */
  private static final double MARGIN = 0.05;

  private final RunView run;
  private final Part part;
  private final NetworkModel network;
  private final Routes routes;

  /** Null if links are not to be shared anew. */
  private final @Nullable TransferLog log;

  private boolean logged;
  private long unchanged;
  private long unchangedOnPlatform = Values.UNKNOWN;

  /**
   * @param shares whether links are shared anew, which takes several replays for each change
   */
  Predictor(RunView run, Query range, boolean shares) {
    this.run = run;
    part = Part.of(run, range);
    network = NetworkModel.of(run);
    routes = new Routes(run);
    log = shares ? new TransferLog(network) : null;
  }

  Prediction predict(Change change) {
    if (!change.balanced()) {
      return share(change, replay(List.of(change)).get(0));
    }
    EvenWork even = new EvenWork(Activity.of(run).mpiRanks().size());
    first(timed(List.of(Change.of(change.speedups()))).measuring(1, even));
    return predict(change, even);
  }

  /** For a change that balances work which a replay has measured. */
  Prediction predict(Change change, EvenWork even) {
    return share(change, even::even, first(timed(List.of(change)).resizing(even::even)).get(0));
  }

  /** One replay of changes that do not balance the work, with links shared as they were. */
  List<Prediction> replay(List<Change> changes) {
    return first(timed(changes));
  }

  /** The same, which also measures the unchanged work. */
  List<Prediction> replay(List<Change> changes, EvenWork even) {
    return first(timed(changes).measuring(0, even));
  }

  /** Shares the links anew for a change that has been {@linkplain #replay replayed}. */
  Prediction share(Change change, Prediction unshared) {
    return share(change, null, unshared);
  }

  private TimedReplay timed(List<Change> changes) {
    return new TimedReplay(run, part, changes);
  }

  private List<Prediction> first(TimedReplay replay) {
    long[] durations = replay.logging(logged ? null : log).durations();
    logged = true;
    unchanged = durations[0];
    return Arrays.stream(durations)
        .skip(1)
        .mapToObj(changed -> prediction(unchanged, changed, Prediction.Links.AS_RECORDED))
        .toList();
  }

  private Prediction share(
      Change change, @Nullable ToDoubleFunction<EvenWork.Piece> pieces, Prediction unshared) {
    if (change.idealNetwork()) {
      return unshared;
    }
    if (log == null) {
      return unshared.between(
          unshared.predicted(), unshared.predicted(), Prediction.Links.TOO_MANY);
    }
    Prediction found = unshared;
    double negligible = NEGLIGIBLE * (double) unshared.predicted();
    try {
      if (platformExplainsTheRun()) {
        PlatformSharing sharing = new PlatformSharing(run, routes, part, change);
        found =
            prediction(
                unchangedOnPlatform, shared(change, pieces, sharing), Prediction.Links.PLATFORM);
        if (sharing.unrouted() / Activity.of(run).mpiRanks().size() < negligible) {
          return found;
        }
      }
      if (log.isFull()) {
        return found.between(found.predicted(), found.predicted(), Prediction.Links.TOO_MANY);
      }
      if (log.flowing() < negligible && !change.altersNetwork()) {
        return found;
      }
      long least =
          Math.min(
              found.predicted(),
              part.predicted(
                  unchanged,
                  shared(change, pieces, new FullSharing(network, log, part, change, false))));
      long most =
          Math.max(
              found.predicted(),
              part.predicted(
                  unchanged,
                  shared(change, pieces, new FullSharing(network, log, part, change, true))));
      return (double) (most - least) < negligible
          ? found
          : found.between(
              least - margin(least, found), most + margin(most, found), whyARange(found));
    } catch (TooLargeException outOfStep) {
      return found.between(found.predicted(), found.predicted(), Prediction.Links.TOO_MANY);
    }
  }

  private static long margin(long end, Prediction found) {
    return Math.min(Math.round(MARGIN * (double) end), Math.abs(end - found.predicted()));
  }

  private Prediction.Links whyARange(Prediction found) {
    if (found.links() == Prediction.Links.PLATFORM) {
      return Prediction.Links.UNROUTED;
    }
    return routes.links().isEmpty() ? Prediction.Links.NO_PLATFORM : Prediction.Links.UNEXPLAINED;
  }

  private boolean platformExplainsTheRun() {
    if (routes.links().isEmpty() || !network.simulated) {
      return false;
    }
    if (unchangedOnPlatform == Values.UNKNOWN) {
      unchangedOnPlatform =
          shared(Change.NONE, null, new PlatformSharing(run, routes, part, Change.NONE));
    }
    return (double) Math.abs(unchangedOnPlatform - part.whole())
        <= EXPLAINED * (double) part.whole();
  }

  private long shared(
      Change change, @Nullable ToDoubleFunction<EvenWork.Piece> pieces, LinkSharing sharing) {
    return timed(List.of(change))
        .resizing(pieces)
        .sharing(sharing)
        .durations()[LinkSharing.CHANGED];
  }

  private Prediction prediction(long none, long changed, Prediction.Links links) {
    long predicted = part.predicted(none, changed);
    return new Prediction(
        part.length(), part.replayed(none), predicted, predicted, predicted, links);
  }
}
