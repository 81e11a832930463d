package io.echogram.analysis.check;

import static io.echogram.schemas.Values.NONE;
import static io.echogram.schemas.Values.UNKNOWN;

import io.echogram.analysis.run.Catalog;
import io.echogram.analysis.run.Feed;
import io.echogram.analysis.run.Folders;
import io.echogram.analysis.run.RunView;
import io.echogram.analysis.time.Activity;
import io.echogram.analysis.time.UnmatchedReasons;
import io.echogram.schemas.Durations;
import io.echogram.schemas.MpiCall;
import io.echogram.schemas.RecorderKind.Feature;
import io.echogram.schemas.anomaly.CollectorAnomalies;
import io.echogram.schemas.anomaly.LiveAnomalies;
import io.echogram.schemas.avro.AnomalyCount;
import io.echogram.schemas.avro.TraitKind;
import io.echogram.schemas.rows.Layout;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Judges a run that does not reach its end. When nothing can go on, SimGrid destroys the blocked
 * ranks and closes its trace. A killed run and a cut file lack that ending, and in an archive a
 * rank's end is only its last event.
 */
final class Deadlocks {
  /** So long after the last entry, every rank's records up to it have been read. */
  private static final long CHECKED_REST_NS = 1_000_000_000L;

  /** Without the checks, a thread that has never called MPI is unknown, so it is given time. */
  private static final long UNCHECKED_REST_NS = 5_000_000_000L;

  static final int MOST_SHOWN = 64;

  /** The anomalies of ranks whose recording is whole up to their end. */
  private static final Set<String> KILLED =
      Set.of(
          CollectorAnomalies.RANK_FAILED.kind(),
          CollectorAnomalies.ENDED_BY_CHECK.kind(),
          CollectorAnomalies.TIME_LIMIT.kind());

  private final RunView run;
  private final Catalog names;
  private final List<Activity.Rank> stuck;

  Deadlocks(RunView run) {
    this.run = run;
    names = run.catalog();
    stuck = Activity.of(run).inCalls();
  }

  /**
   * @param explained whether a finding already tells how a rank ended the job
   */
  void check(boolean explained, List<Finding> findings) {
    if (run.isRunning()) {
      ongoing().map(Incident::finding).ifPresent(findings::add);
      return;
    }
    if (explained) {
      return;
    }
    if (!stuck.isEmpty()
        && names.records(Feature.DESTROYED_RANKS)
        && stuck.stream().allMatch(this::wasDestroyedBySimGrid)) {
      long end = stuck.stream().mapToLong(rank -> rank.destroyed).max().orElseThrow();
      List<Activity.Rank> busy =
          Activity.of(run).mpiRanks().stream()
              .filter(
                  rank ->
                      rank.openSite == NONE
                          && !rank.finalized
                          && isInWorld(rank)
                          && rank.destroyed >= end)
              .toList();
      findings.add(busy.isEmpty() ? deadlock(new Blocked(run)) : aborted(busy, end));
      return;
    }
    Blocked blocked = new Blocked(run);
    if (isStuckJob(blocked)) {
      findings.add(deadlock(blocked));
      return;
    }
    Optional<Incident> quiet = isWhole() ? QuietDeadlock.find(run, run.end()) : Optional.empty();
    if (quiet.isPresent() || new RecordingGaps(run).has(CollectorAnomalies.TIME_LIMIT)) {
      findings.add(quiet.map(Incident::finding).orElseGet(() -> TimeLimit.describe(run)));
      return;
    }
    run.state().getAnomalies().stream()
        .filter(
            each ->
                each.getKind().equals(LiveAnomalies.SIMULATION_FAILED.kind())
                    || each.getKind().equals(CollectorAnomalies.RANK_FAILED.kind()))
        .forEach(failure -> findings.add(failed(failure)));
    if (!stuck.isEmpty()) {
      findings.add(
          FindingKind.ENDS_IN_CALLS
              .finding(
                  "The trace ends with "
                      + Phrases.count(stuck.size(), "rank")
                      + " inside MPI calls.",
                  blocked.describe(stuck) + ".",
                  "If the run was killed because it hung, it hung in these calls.",
                  1)
              .at(names.name(stuck.get(0).id), names.source(stuck.get(0).openSite)));
    }
  }

  /** The deadlock that a running job is in. */
  Optional<Incident> ongoing() {
    if (!run.isRunning() || !FeedProblems.isSteady(run) || !isWhole()) {
      return Optional.empty();
    }
    return ofBlockedCalls().or(() -> QuietDeadlock.find(run, Feed.now(run)));
  }

  private Optional<Incident> ofBlockedCalls() {
    if (stuck.isEmpty()) {
      return Optional.empty();
    }
    long since = stuck.stream().mapToLong(rank -> rank.openSince).max().orElseThrow();
    long now = Feed.now(run);
    if (now - since < (names.isChecked() ? CHECKED_REST_NS : UNCHECKED_REST_NS)) {
      return Optional.empty();
    }
    return Optional.of(new Blocked(run))
        .filter(this::isStuckJob)
        .map(blocked -> new Incident(deadlock(blocked), since, now, true));
  }

  /**
   * A real job that hangs is killed from outside. That is a deadlock if the recording is whole, and
   * no rank or second thread was left to end the calls.
   */
  private boolean isStuckJob(Blocked blocked) {
    List<Activity.Rank> ranks = Activity.of(run).mpiRanks();
    return names.records(Feature.BLOCKED_CALLS)
        && isWhole()
        && (names.isChecked() || ranks.stream().noneMatch(rank -> rank.threaded))
        && ranks.size() == names.count(TraitKind.RANK)
        && ranks.stream().allMatch(rank -> rank.openSite != NONE || rank.finalized)
        && stuck.stream()
            .anyMatch(rank -> names.call(rank.openSite).kind() != MpiCall.Kind.FINALIZE)
        && stuck.stream().allMatch(blocked::isStuck);
  }

  private boolean isWhole() {
    return !run.state().getAbandoned()
        && UnmatchedReasons.damage(run).stream().allMatch(each -> KILLED.contains(each.getKind()));
  }

  private boolean wasDestroyedBySimGrid(Activity.Rank rank) {
    return rank.destroyed != UNKNOWN
        && (isInWorld(rank) || names.containers().get(rank.id).getType().equals("ACTOR"));
  }

  private boolean isInWorld(Activity.Rank rank) {
    return names.trait(rank.id, TraitKind.RANK).orElse(NONE) != NONE;
  }

  private Finding failed(AnomalyCount failure) {
    long others = failure.getCount() - 1;
    String detail =
        Folders.omitInText(failure.getDetail())
            + (others > 0
                ? ", and " + Phrases.count(others, "other rank") + " ended early too"
                : "");
    return FindingKind.ABORTED.finding(
        "The run did not reach its end: " + detail + ".",
        "Its last event is at " + Durations.describe(run.end()) + ".",
        "Look for the cause in the program's own output.",
        0.5);
  }

  /** Some rank could still have gone on, so the others were not stuck for good. */
  private Finding aborted(List<Activity.Rank> busy, long end) {
    return FindingKind.ABORTED
        .finding(
            "The run stopped at "
                + Durations.describe(end)
                + ", with "
                + Phrases.names(busy.stream().map(rank -> rank.id), names)
                + " outside MPI and before MPI_Finalize.",
            "These ranks were left waiting: " + new Blocked(run).describe(stuck) + ".",
            "Look for MPI_Abort or an early exit in the program's output.",
            2)
        .at(names.name(busy.get(0).id), null);
  }

  private Finding deadlock(Blocked blocked) {
    List<Integer> cycle = cycle(blocked);
    long since = stuck.stream().mapToLong(rank -> rank.openSince).max().orElseThrow();
    String ring =
        cycle.stream()
            .map(rank -> String.valueOf(names.name(rank)))
            .collect(Collectors.joining(" -> "));
    boolean sends =
        !cycle.isEmpty()
            && cycle.stream()
                .flatMap(rank -> blocked.of(rank).stream())
                .allMatch(need -> need.kind() == Layout.Await.SEND);
    String needs = blocked.needs(stuck);
    // A rank in a collective mostly waits because of one that is stuck in a message.
    Activity.Rank first =
        stuck.stream()
            .filter(rank -> cycle.isEmpty() || cycle.contains(rank.id))
            .min(
                Comparator.comparing(
                    (Activity.Rank rank) ->
                        names.call(rank.openSite).kind() == MpiCall.Kind.COLLECTIVE
                            || names.call(rank.openSite).kind() == MpiCall.Kind.FINALIZE))
            .orElseThrow();
    return FindingKind.DEADLOCK
        .finding(
            "Deadlock: "
                + Phrases.count(stuck.size(), "rank")
                + (stuck.size() == 1 ? " is" : " are")
                + " blocked forever: "
                + blocked.calls(stuck)
                + (cycle.isEmpty()
                    ? "."
                    : ". Each "
                        + (sends ? "sends to" : "waits for")
                        + " the next in the cycle "
                        + ring
                        + "."),
            (needs.isEmpty() ? "" : needs + ". ")
                + (run.isRunning()
                    ? "These calls have not returned"
                    : "The run ended before these calls returned")
                + ". The last was entered at "
                + Durations.describe(since)
                + (needs.isEmpty() && isInWorld(first)
                    ? ". The trace does not show who waits for whom; 'echogram watch' records that."
                    : "."),
            sends
                ? "Break the cycle with MPI_Sendrecv or MPI_Isend, or let one rank receive before it waits."
                : "Check that each call has a matching call on the other rank, with the right source, tag and communicator, and in the right order.",
            2)
        .at(names.name(first.id), names.source(first.openSite))
        .involving(names, stuck.stream().mapToInt(rank -> rank.openSite))
        .among(
            (cycle.isEmpty() ? stuck.stream().map(rank -> rank.id) : cycle.stream())
                .distinct()
                .limit(MOST_SHOWN)
                .map(rank -> String.valueOf(names.name(rank)))
                .toList());
  }

  /** The first cycle, with its first rank again at the end; empty if there is none. */
  private List<Integer> cycle(Blocked blocked) {
    Set<Integer> seen = new HashSet<>();
    for (Activity.Rank start : stuck) {
      List<Integer> walk = new ArrayList<>();
      Set<Integer> onWalk = new HashSet<>();
      Deque<Iterator<Integer>> choices = new ArrayDeque<>(List.of(List.of(start.id).iterator()));
      while (!choices.isEmpty()) {
        if (!choices.getFirst().hasNext()) {
          choices.pop();
          if (!walk.isEmpty()) {
            onWalk.remove(walk.remove(walk.size() - 1));
          }
          continue;
        }
        Integer rank = choices.getFirst().next();
        if (onWalk.contains(rank)) {
          walk.add(rank);
          return walk.subList(walk.indexOf(rank), walk.size());
        }
        if (seen.add(rank)) {
          walk.add(rank);
          onWalk.add(rank);
          choices.push(blocked.waitsFor(rank).iterator());
        }
      }
    }
    return List.of();
  }
}
