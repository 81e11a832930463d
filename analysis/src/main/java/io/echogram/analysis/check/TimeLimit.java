package io.echogram.analysis.check;

import io.echogram.analysis.run.RunView;
import io.echogram.analysis.time.Activity;
import io.echogram.schemas.Durations;
import io.echogram.schemas.Values;
import java.util.Comparator;
import java.util.List;

/** Says where the ranks were when check ended their job at its time limit. */
final class TimeLimit {
  private TimeLimit() {}

  static Finding describe(RunView run) {
    RankStacks stacks = new RankStacks(run);
    List<Activity.Rank> ranks =
        Activity.of(run).mpiRanks().stream().filter(rank -> !rank.finalized).toList();
    String needs = new Blocked(run).needs(Activity.of(run).inCalls());
    long advanced = ranks.stream().mapToLong(rank -> rank.advanced).max().orElse(Values.UNKNOWN);
    Finding finding =
        FindingKind.TIME_LIMIT.finding(
            "The job was ended at its time limit: " + stacks.words() + ".",
            (needs.isEmpty() ? "" : needs + ". ")
                + (advanced == Values.UNKNOWN
                    ? "No rank had communicated."
                    : "A rank last communicated at "
                        + Durations.describe(advanced)
                        + ", of "
                        + Durations.describe(run.end())
                        + "."),
            "If the job hung, begin with a rank that is outside MPI. If it was only slow, raise --time-limit.",
            2);
    // Those in MPI mostly wait for one that is not.
    return ranks.stream()
        .min(
            Comparator.comparing((Activity.Rank rank) -> rank.openSite != Values.NONE)
                .thenComparingLong(rank -> rank.polled))
        .map(first -> stacks.place(finding, first.id))
        .orElse(finding);
  }
}
