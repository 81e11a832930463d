package io.echogram.analysis.predict;

import io.echogram.analysis.check.CommunicationErrors;
import io.echogram.analysis.clock.Clocks;
import io.echogram.analysis.fact.Fact;
import io.echogram.analysis.fact.MessageRow;
import io.echogram.analysis.replay.Walk;
import io.echogram.analysis.run.Query;
import io.echogram.analysis.run.RunView;
import io.echogram.schemas.BadInputException;
import io.echogram.schemas.Values;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How long a run, or a part of it, would take with a change. Times are nanoseconds.
 *
 * @param replayed with no change
 * @param least the ends of a range around {@code predicted}; the same as it if one figure will do
 */
public record Prediction(
    long recorded, long replayed, long predicted, long least, long most, Links links) {
  /** How transfers share the network's links in a prediction. */
  public enum Links {
    AS_RECORDED(
        "Transfers keep their recorded times, since the change hardly alters which of them overlap."),
    PLATFORM("Transfers share the platform's links as they do in SimGrid."),
    TOO_MANY(
        "The run is too large to replay how its transfers share links, so they keep their recorded times."),
    NO_PLATFORM(RANGE + "no platform tells their routes."),
    UNEXPLAINED(RANGE + "the platform does not explain the recorded times."),
    UNROUTED(
        RANGE + "the routes of some transfers, such as those inside collectives, are not known.");

    private final String sentence;

    Links(String sentence) {
      this.sentence = sentence;
    }

    public String sentence() {
      return sentence;
    }
  }

  private static final String RANGE =
      "The range spans no sharing of links and full sharing of one link, since the change alters which transfers overlap and ";

  /** Why a run cannot be replayed, as a sentence; null if it can. */
  public static @Nullable String whyNot(RunView run) {
    if (run.hasDropped()) {
      return "--keep has dropped its older calls and messages";
    }
    String why = Walk.whyNot(run);
    if (why == null) {
      why =
          CommunicationErrors.first(run)
              .map(error -> "it has the error " + error.kind().label() + ". Correct that first")
              .orElse(null);
    }
    if (why == null && Clocks.of(run).needCorrecting()) {
      why = "its ranks' clocks disagree. Read the trace again with --correct-clocks";
    }
    if (why == null && isOfFirstRelease(run)) {
      why = "release 0.1.0 recorded it, and kept too little. Ingest the trace again";
    }
    return why == null ? null : "The run cannot be replayed, since " + why + ".";
  }

  /**
   * @throws BadInputException if the run lacks what it takes
   */
  public static Prediction of(RunView run, Query range, Change change) {
    String why = whyNot(run);
    if (why != null) {
      throw new BadInputException(why);
    }
    if (!Double.isNaN(change.bandwidth()) && NetworkModel.of(run).hasUnsized()) {
      throw new BadInputException(
          "The trace lacks the sizes of some messages or collectives, which another bandwidth needs. 'echogram watch' records them.");
    }
    if (change.equals(Change.NONE) || change.equals(Change.IDEAL)) {
      Advice advice = Advice.of(run, range);
      Prediction ideal = advice.ideal();
      if (ideal == null) {
        throw new BadInputException(String.valueOf(advice.whyNot()));
      }
      return change.idealNetwork()
          ? ideal
          : new Prediction(
              ideal.recorded,
              ideal.replayed,
              ideal.recorded,
              ideal.recorded,
              ideal.recorded,
              Links.AS_RECORDED);
    }
    return new Predictor(run, range, true).predict(change);
  }

  public boolean isRange() {
    return least < most;
  }

  public long gain() {
    return recorded - predicted;
  }

  Prediction between(long least, long most, Links links) {
    return new Prediction(recorded, replayed, predicted, least, most, links);
  }

  /** That of the replay with no change, as a share of the recorded time. */
  public double error() {
    return (double) (replayed - recorded) / (double) recorded;
  }

  private static boolean isOfFirstRelease(RunView run) {
    return run.pages(Fact.MESSAGES).stream()
        .limit(1)
        .anyMatch(page -> new MessageRow(page.rows()).at(0).sendFlags() == Values.UNKNOWN);
  }

  /** What the replay of a change assumes and leaves out, a sentence each. */
  public List<String> assumptions(RunView run, Query range, Change change) {
    List<String> all =
        new ArrayList<>(
            List.of(
                "Every rank makes the same calls in the same order, and every receive takes the same message: work that is handed out as ranks ask for it is not handed out anew."));
    NetworkModel network = NetworkModel.of(run);
    if (!change.idealNetwork() && !change.equals(Change.NONE)) {
      all.add(0, links.sentence);
    }
    if (change.altersNetwork()) {
      all.add(
          "Latency and bandwidth are those from one rank to another, the same for all pairs. Collectives keep their algorithms.");
      if (network.hasFactors()) {
        all.add(
            "Latency and bandwidth are taken as the platform's, to which the simulation's network model applies its factors.");
      }
      if (network.isGuessed() && links != Links.PLATFORM) {
        all.add(
            "The run has too few sizes of message to tell its own latency from its bandwidth, so give both.");
      }
    }
    if (change.balanced()) {
      all.add(
          "Work is evened out between the collectives of all ranks, and moving it costs nothing.");
    }
    all.addAll(0, Doubts.of(run, range));
    if (!run.pages(Fact.TRANSFERS).isEmpty()) {
      all.add("One-sided transfers and their locks keep their recorded times.");
    }
    return all;
  }
}
