package io.echogram.server.table.rank;

import io.echogram.analysis.run.Query;
import io.echogram.analysis.run.RunView;
import io.echogram.server.table.Parameter;

/** How queries narrow the tables of this package. */
final class RankFilter {
  static final Parameter TRAFFIC =
      new Parameter(
          "traffic",
          "p2p (the default) for the program's own messages, collective for collective calls, or all.");

  private RankFilter() {}

  static boolean wantsMessages(Query query) {
    return !traffic(query).equals("collective");
  }

  static boolean wantsCollectives(Query query) {
    return !traffic(query).equals("p2p");
  }

  /** Without sender and receiver: naming a receiver would leave other partitions unread. */
  static Query byRank(Query query) {
    return byRank(query, query.rank());
  }

  static Query byRank(Query query, int rank) {
    return new Query(
        query.from(), query.to(), query.window(), Query.ANY, Query.ANY, rank, query.options());
  }

  /** An amount per second of the part of the run that is asked for; not finite if there is none. */
  static double perSecond(double amount, RunView run, Query query) {
    return amount / (run.duration(query) / 1e9);
  }

  private static String traffic(Query query) {
    return query.choice(TRAFFIC.name(), "p2p", "collective", "all");
  }
}
