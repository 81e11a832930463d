package io.echogram.analysis.check;

import static io.echogram.schemas.Durations.describe;
import static io.echogram.schemas.Values.NONE;
import static io.echogram.schemas.Values.UNKNOWN;

import io.echogram.analysis.run.Catalog;
import io.echogram.analysis.run.RunView;
import io.echogram.analysis.time.CallPaths;
import io.echogram.schemas.MpiCall;
import java.util.List;
import java.util.stream.Stream;

/**
 * Ranks that stood still at the same time, and how to say so.
 *
 * @param culprits those that the others waited for; empty if the trace does not tell
 * @param frozen whether their processes did not run at all
 * @param all whether no rank went on
 * @param usualStep UNKNOWN without a loop
 */
record Stall(List<Stop> stops, List<Stop> culprits, boolean frozen, boolean all, long usualStep) {
  /**
   * Where one rank stood.
   *
   * @param site the innermost call, or NONE
   * @param inMpi whether it was communicating or polling
   */
  record Stop(int rank, long start, long end, int site, long callers, boolean inMpi) {}

  /** How a stall has turned out. */
  enum Outcome {
    OVER,
    ONGOING,
    ENDED_THE_RUN
  }

  long start() {
    return leading().stream().mapToLong(Stop::start).max().orElseThrow();
  }

  long end() {
    return leading().stream().mapToLong(Stop::end).min().orElseThrow();
  }

  /**
   * @param needs what the blocked ranks wait for, or nothing
   */
  Incident incident(RunView run, Outcome outcome, String needs) {
    long end = Math.max(start(), end());
    String who =
        all
            ? "No rank " + (outcome == Outcome.ONGOING ? "has advanced" : "advanced")
            : Phrases.names(ranks(stops), run.catalog()) + " stood still";
    String length = describe(end - start());
    String when =
        switch (outcome) {
          case OVER -> who + " for " + length + " from " + describe(start());
          case ONGOING -> who + " for " + length + ", since " + describe(start());
          case ENDED_THE_RUN -> who + " in the run's last " + length;
        };
    Finding finding =
        finding(run, when + (all ? "" : ", while other ranks went on"), outcome, needs);
    return new Incident(finding, start(), end, outcome == Outcome.ONGOING);
  }

  Finding finding(RunView run, String when, Outcome outcome, String needs) {
    Catalog names = run.catalog();
    boolean now = outcome == Outcome.ONGOING;
    Stop first = leading().stream().filter(Stop::inMpi).findFirst().orElse(stops.get(0));
    first = culprits.isEmpty() ? first : culprits.get(0);
    return FindingKind.STALLED
        .finding(
            when
                + (!culprits.isEmpty()
                    ? ": " + blame(run, now)
                    : frozen ? ": the whole job " + (now ? "is" : "was") + " suspended" : "")
                + ".",
            (usualStep == UNKNOWN ? "" : "A step usually takes " + describe(usualStep) + ". ")
                + (now ? "The ranks are here: " : "The ranks were here: ")
                + places(run)
                + (needs.isEmpty() ? "" : ". " + needs)
                + ".",
            frozen || (first.inMpi && !culprits.isEmpty())
                ? "Check whether that process was stopped or swapped out, and whether its node is healthy."
                : culprits.isEmpty()
                    ? "Unless this is a long computation, look for a matching call that another rank has not made, and check the nodes and the network."
                    : "Unless this is a long computation, look for an endless loop or a hanging file system there.",
            now ? 2 : 1.4)
        .at(names.name(first.rank), names.source(first.site))
        .among(Incidents.named(ranks(leading()), names));
  }

  private List<Stop> leading() {
    return culprits.isEmpty() ? stops : culprits;
  }

  private String blame(RunView run, boolean now) {
    Stop first = culprits.get(0);
    boolean waitedFor = stops.stream().anyMatch(stop -> stop.inMpi && !culprits.contains(stop));
    return (waitedFor ? (now ? "the others wait for " : "the others waited for ") : "")
        + Incidents.rankOnNode(first.rank, run.catalog())
        + (waitedFor ? ", which" : "")
        + (now ? " is " : " was ")
        + (frozen ? "frozen " : first.inMpi ? "stuck " : "")
        + place(run, first)
        + (culprits.size() == 1 ? "" : ", and " + Phrases.count(culprits.size() - 1, "more rank"));
  }

  /** Ranks with equal stacks are named together. */
  private String places(RunView run) {
    return Phrases.byPlace(
        Stream.concat(culprits.stream(), stops.stream()).distinct(),
        Stop::rank,
        stop -> place(run, stop),
        run.catalog());
  }

  private static String place(RunView run, Stop stop) {
    if (stop.site == NONE) {
      return "outside MPI";
    }
    MpiCall call = run.catalog().call(stop.site);
    return (!call.isMpi() ? "outside MPI, in " : call.kind().isPoll() ? "polling with " : "in ")
        + CallPaths.of(run).place(stop.site, stop.callers);
  }

  private static Stream<Integer> ranks(List<Stop> stops) {
    return stops.stream().map(Stop::rank);
  }
}
