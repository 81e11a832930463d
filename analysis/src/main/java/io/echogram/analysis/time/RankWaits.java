package io.echogram.analysis.time;

import io.echogram.analysis.fact.Wait;
import io.echogram.analysis.run.Query;
import io.echogram.analysis.run.RunView;
import io.echogram.schemas.Values;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * All the waits of one kind that one rank had. Times are nanoseconds.
 *
 * @param cause the rank that it waited for most
 * @param doubt why the figures are UNKNOWN and the cause NONE; null if they are known
 */
public record RankWaits(
    int rank, int kind, long count, long time, int cause, long caused, @Nullable String doubt) {
  /** Those of the query's range and rank, by rank and kind. */
  public static List<RankWaits> of(RunView run, Query query) {
    Map<Long, RankWaits> sums = new TreeMap<>();
    UnknownWaits unknownWaits = UnknownWaits.of(run);
    LinkWaits.forEach(
        run,
        query,
        link -> {
          String doubt = unknownWaits.why(link.rank(), UnknownWaits.Family.of(link.kind()));
          sums.merge(
              key(link.rank(), link.kind()),
              doubt != null
                  ? unknown(link.rank(), link.kind(), doubt)
                  : new RankWaits(
                      link.rank(),
                      link.kind(),
                      link.count(),
                      link.time(),
                      link.cause(),
                      link.time(),
                      null),
              RankWaits::plus);
        });
    for (UnknownWaits.UnknownWait doubt : unknownWaits.all()) {
      if (query.keepsRank(doubt.rank())) {
        sums.put(
            key(doubt.rank(), doubt.family().kind()),
            unknown(doubt.rank(), doubt.family().kind(), doubt.why()));
      }
    }
    return List.copyOf(sums.values());
  }

  private static RankWaits unknown(int rank, int kind, String why) {
    return new RankWaits(
        rank, kind, Values.UNKNOWN, Values.UNKNOWN, Values.NONE, Values.UNKNOWN, why);
  }

  private static long key(long rank, int kind) {
    return rank * Wait.KINDS.size() + kind;
  }

  private RankWaits plus(RankWaits more) {
    return doubt != null
        ? this
        : new RankWaits(
            rank,
            kind,
            count + more.count,
            time + more.time,
            more.caused > caused ? more.cause : cause,
            Math.max(caused, more.caused),
            null);
  }
}
