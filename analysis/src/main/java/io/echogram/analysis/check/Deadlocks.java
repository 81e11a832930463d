package io.echogram.analysis.check;

import static io.echogram.schemas.Values.NONE;
import static io.echogram.schemas.Values.UNKNOWN;

import io.echogram.analysis.fact.Fact;
import io.echogram.analysis.fact.MessageRow;
import io.echogram.analysis.run.Catalog;
import io.echogram.analysis.run.Query;
import io.echogram.analysis.run.RunView;
import io.echogram.analysis.time.Activity;
import io.echogram.schemas.Durations;
import io.echogram.schemas.anomaly.Severity;
import io.echogram.schemas.avro.TraitKind;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/**
 * Judges a finished run whose ranks end inside MPI calls. When nothing can go on, SimGrid destroys
 * the blocked ranks and closes its trace. A killed run and a cut file lack that ending, and in an
 * archive a rank's end is only its last event.
 */
final class Deadlocks {
  private final RunView run;
  private final Catalog names;
  private final List<Activity.Rank> blocked;

  Deadlocks(RunView run) {
    this.run = run;
    names = run.catalog();
    blocked = Activity.of(run).inCalls();
  }

  void check(List<Finding> findings) {
    if (run.isRunning() || blocked.isEmpty()) {
      return;
    }
    if (!"paje".equals(names.properties().get("format"))
        || !blocked.stream().allMatch(this::wasDestroyedBySimGrid)) {
      findings.add(
          new Finding(
              Severity.NOTE,
              "ends_in_calls",
              "The trace ends with " + Phrases.count(blocked.size(), "rank") + " inside MPI calls.",
              Phrases.openCalls(blocked, names) + ".",
              "If the run was killed because it hung, these calls are where.",
              1));
      return;
    }
    long end = blocked.stream().mapToLong(rank -> rank.destroyed).max().orElseThrow();
    List<Activity.Rank> busy =
        Activity.of(run).mpiRanks().stream()
            .filter(rank -> rank.openSite == NONE && !rank.finalized && rank.destroyed >= end)
            .toList();
    findings.add(busy.isEmpty() ? deadlock() : aborted(busy, end));
  }

  private boolean wasDestroyedBySimGrid(Activity.Rank rank) {
    return rank.destroyed != UNKNOWN && names.trait(rank.id, TraitKind.RANK).orElse(NONE) != NONE;
  }

  /** Some rank could still have gone on, so the others were not stuck for good. */
  private Finding aborted(List<Activity.Rank> busy, long end) {
    return new Finding(
        Severity.ERROR,
        "aborted",
        "The run stopped at "
            + Durations.describe(end)
            + ", with "
            + Phrases.names(busy.stream().map(rank -> rank.id), names)
            + " outside MPI and short of MPI_Finalize.",
        "Left waiting: " + Phrases.openCalls(blocked, names) + ".",
        "Look for MPI_Abort or an early exit in the program's output.",
        2);
  }

  private Finding deadlock() {
    List<Integer> cycle = cycle(destinations());
    long since = blocked.stream().mapToLong(rank -> rank.openSince).max().orElseThrow();
    String ring =
        Phrases.list(cycle.stream().map(rank -> String.valueOf(names.name(rank))).toList(), " -> ");
    return new Finding(
        Severity.ERROR,
        "deadlock",
        "Deadlock: "
            + Phrases.count(blocked.size(), "rank")
            + " can never go on: "
            + Phrases.openCalls(blocked, names)
            + (cycle.isEmpty() ? "." : ". Each sends to the next in the cycle " + ring + "."),
        "The simulation ended with these calls open, the last of them since "
            + Durations.describe(since)
            + (cycle.isEmpty() ? ". The trace does not show a cycle of who waits for whom." : "."),
        cycle.isEmpty()
            ? "Check that each call has its partner: source, tag, communicator and order."
            : "Break the cycle with MPI_Sendrecv or MPI_Isend, or let one rank receive first.",
        2);
  }

  /** Whom each rank that is blocked in a send is sending to. */
  private Map<Integer, Integer> destinations() {
    Map<Integer, Activity.Rank> byId = new HashMap<>();
    blocked.forEach(rank -> byId.put(rank.id, rank));
    Map<Integer, Integer> destinations = new TreeMap<>();
    Map<Integer, Long> lines = new HashMap<>();
    run.scan(
        Fact.UNMATCHED,
        Query.ALL,
        ends -> {
          for (MessageRow end = new MessageRow(ends); end.next(); ) {
            Activity.Rank sender = byId.get(end.sender());
            // Sends that returned at once can share the blocked one's stamp, but come before it.
            if (sender != null
                && end.isBlocking()
                && end.sendSite() == sender.openSite
                && end.sendEntry() == sender.openSince
                && end.line() > lines.getOrDefault(sender.id, -1L)) {
              lines.put(sender.id, end.line());
              destinations.put(sender.id, end.receiver());
            }
          }
        });
    return destinations;
  }

  /** The first cycle, with its first rank again at the end; empty if there is none. */
  private static List<Integer> cycle(Map<Integer, Integer> next) {
    Set<Integer> seen = new HashSet<>();
    for (Integer start : next.keySet()) {
      List<Integer> walk = new ArrayList<>();
      Integer rank = start;
      for (; rank != null && seen.add(rank); rank = next.get(rank)) {
        walk.add(rank);
      }
      if (rank != null && walk.contains(rank)) {
        walk.add(rank);
        return walk.subList(walk.indexOf(rank), walk.size());
      }
    }
    return List.of();
  }
}
