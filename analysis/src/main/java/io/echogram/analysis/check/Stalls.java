package io.echogram.analysis.check;

import static io.echogram.schemas.Values.NONE;
import static io.echogram.schemas.Values.UNKNOWN;

import io.echogram.analysis.run.RunView;
import io.echogram.analysis.time.Activity;
import io.echogram.schemas.Durations;
import io.echogram.schemas.MpiCall;
import io.echogram.schemas.avro.Phase;
import java.util.List;

/** Finds the ranks of a running run that have stopped advancing. */
final class Stalls {
  /** Before this many calls, the run has not shown what is usual for it. */
  private static final long LEAST_CALLS = 100;

  private static final int TIMES_THE_LONGEST_CALL = 10;
  private static final long SILENT_MS = 30_000;

  private final RunView run;
  private final Activity activity;

  Stalls(RunView run) {
    this.run = run;
    activity = Activity.of(run);
  }

  void check(List<Finding> findings) {
    if (run.state().getPhase() != Phase.RUNNING || !FeedProblems.isSteady(run)) {
      return;
    }
    long silentMs = System.currentTimeMillis() - run.state().getUpdatedMs();
    if (silentMs >= SILENT_MS) {
      findings.add(
          stalled(
              "No rank has advanced for " + silentMs / 1000 + " s of real time.",
              "The latest event is at " + Durations.describe(run.end()) + ".",
              activity.inCalls()));
      return;
    }
    List<Activity.Rank> ranks = activity.mpiRanks();
    if (ranks.stream().mapToLong(rank -> rank.calls).sum() < LEAST_CALLS) {
      return;
    }
    long longest = ranks.stream().mapToLong(rank -> rank.longestMpi).max().orElseThrow();
    List<Activity.Rank> still = ranks.stream().filter(rank -> isStill(rank, longest)).toList();
    if (!still.isEmpty()) {
      long since = still.stream().mapToLong(rank -> rank.lastSeen).max().orElseThrow();
      findings.add(
          stalled(
              Phrases.names(still.stream().map(rank -> rank.id), run.catalog())
                  + " stopped advancing while other ranks go on.",
              "These ranks have not entered or left a call since "
                  + Durations.describe(since)
                  + ", and the run is at "
                  + Durations.describe(run.reached())
                  + ".",
              still.stream().filter(rank -> rank.openSite != NONE).toList()));
    }
  }

  /** Silent for half the run, and for far longer than any MPI call has taken. */
  private boolean isStill(Activity.Rank rank, long longestCall) {
    long silence = run.reached() - rank.lastSeen;
    return rank.destroyed == UNKNOWN
        && !rank.finalized
        && run.catalog().call(rank.openSite).kind() != MpiCall.Kind.FINALIZE
        && silence > (run.reached() - run.start()) / 2
        && silence / TIMES_THE_LONGEST_CALL > longestCall;
  }

  private Finding stalled(String message, String evidence, List<Activity.Rank> inCalls) {
    return FindingKind.STALLED
        .finding(
            message,
            inCalls.isEmpty()
                ? evidence
                : evidence
                    + " These calls have not returned: "
                    + new Blocked(run).describe(inCalls)
                    + ".",
            "Unless this is a long computation, look for the matching call that another rank has not made.",
            2)
        .at(
            inCalls.isEmpty() ? null : run.catalog().name(inCalls.get(0).id),
            inCalls.isEmpty() ? null : run.catalog().source(inCalls.get(0).openSite));
  }
}
