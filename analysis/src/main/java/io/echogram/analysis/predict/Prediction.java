package io.echogram.analysis.predict;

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
 * @param replayed with no change, which shows how far to trust the other
 * @param ignored what the replay leaves out, a sentence each
 */
public record Prediction(long recorded, long replayed, long predicted, List<String> ignored) {
  /** Why a run cannot be replayed, as a sentence; null if it can. */
  public static @Nullable String whyNot(RunView run) {
    String why = Walk.whyNot(run);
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
    long recorded = run.duration(range);
    if (change.equals(Change.NONE) || change.equals(Change.IDEAL)) {
      Advice advice = Advice.of(run, range);
      if (advice.whyNot() != null) {
        throw new BadInputException(advice.whyNot());
      }
      return new Prediction(
          recorded,
          advice.replayed(),
          change.idealNetwork() ? advice.ideal() : advice.replayed(),
          ignored(run, change));
    }
    Phases phases = null;
    if (change.balanced()) {
      TimedReplay first = new TimedReplay(run, range, List.of(Change.of(change.speedups())), null);
      first.durations();
      phases = first.phases();
    }
    long[] durations =
        new TimedReplay(run, range, List.of(Change.NONE, change), phases).durations();
    return new Prediction(recorded, durations[0], durations[1], ignored(run, change));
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

  private static List<String> ignored(RunView run, Change change) {
    List<String> all =
        new ArrayList<>(
            List.of(
                "Every rank makes the same calls in the same order, and every receive takes the same message: work that is handed out as ranks ask for it is not handed out anew."));
    NetworkModel network = NetworkModel.of(run);
    if (!change.idealNetwork()) {
      all.add("Links are shared as they were in the recording, whatever the change does to that.");
    }
    if (change.altersNetwork()) {
      all.add(
          "Latency and bandwidth are those from one rank to another, the same for all pairs. Collectives keep their algorithms.");
      if (network.hasFactors()) {
        all.add(
            "They are taken as the platform's, to which the simulation's network model applies its factors.");
      }
      if (network.isGuessed()) {
        all.add(
            "The run has too few sizes of message to tell its own latency from its bandwidth, so give both.");
      }
    }
    if (change.balanced()) {
      all.add(
          "Work is evened out between the collectives of all ranks, and moving it costs nothing.");
    }
    if (!run.pages(Fact.TRANSFERS).isEmpty()) {
      all.add("One-sided transfers and their locks keep their recorded times.");
    }
    return all;
  }
}
