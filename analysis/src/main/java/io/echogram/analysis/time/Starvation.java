package io.echogram.analysis.time;

import io.echogram.analysis.run.Query;
import io.echogram.analysis.run.RangeCache;
import io.echogram.analysis.run.RunView;
import java.util.Comparator;
import java.util.List;

/** A rank that was often ready to run, and had no processor. */
public record Starvation(int rank, RankUsage.Use use) {
  private record All(List<Starvation> ranks) {}

  /** Of the time in which it wanted a processor. Less is the noise of a usual machine. */
  private static final double MUCH = 0.2;

  /** Ranks that start at once push each other aside for about so long. */
  private static final long LEAST_NS = 500_000_000;

  /** Of the range. A rank that sleeps most of the time loses little. */
  private static final double COSTLY = 0.1;

  /** The ranks that were starved in the query's range, the worst first. */
  public static List<Starvation> of(RunView run, Query query) {
    return RangeCache.once(run, All.class, query, same -> new All(find(same, query))).ranks;
  }

  private static List<Starvation> find(RunView run, Query query) {
    RankUsage usage = RankUsage.whole(run, query.rangeOnly());
    double least = Math.max(LEAST_NS, COSTLY * (double) run.duration(query));
    return Activity.of(run).mpiRanks().stream()
        .map(rank -> new Starvation(rank.id, usage.of(rank.id)))
        .filter(each -> each.use.starvedShare() >= MUCH && (double) each.use.starved() >= least)
        .sorted(Comparator.comparingLong(each -> -each.use.starved()))
        .toList();
  }
}
