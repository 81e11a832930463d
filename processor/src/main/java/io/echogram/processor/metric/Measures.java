package io.echogram.processor.metric;

import io.echogram.processor.metric.network.Flows;
import io.echogram.processor.metric.network.PairLoad;
import io.echogram.processor.metric.rank.CollectiveCalls;
import io.echogram.processor.metric.rank.Counters;
import io.echogram.processor.metric.rank.Gaps;
import io.echogram.processor.metric.rank.Injection;
import io.echogram.processor.metric.rank.RankSizes;
import io.echogram.processor.metric.rank.Sizes;
import io.echogram.processor.metric.rank.Transfers;
import io.echogram.processor.metric.time.Meetings;
import io.echogram.processor.metric.time.MpiEdges;
import io.echogram.processor.metric.time.Profile;
import io.echogram.processor.metric.time.WaitTotals;
import java.util.List;

/** Every measure that the topology keeps. */
public final class Measures {
  public static final List<Measure> ALL =
      List.of(
          // Messages: shelves 32 to 47.
          Totals.MEASURE,
          Latencies.BY_LINK,
          Latencies.BY_WINDOW_AND_LINK,
          Latencies.BY_WINDOW,
          Leftovers.MEASURE,
          // Sizes, ranks, collectives and counters: shelves 48 to 63.
          Sizes.MEASURE,
          RankSizes.MEASURE,
          Gaps.MEASURE,
          Injection.MEASURE,
          CollectiveCalls.MEASURE,
          Counters.MEASURE,
          Transfers.MEASURE,

          // Network and resources: shelves 64 to 79.
          Flows.MEASURE,
          PairLoad.MEASURE,

          // Functions, waits and clocks: shelves 80 to 95.
          Profile.MEASURE,
          MpiEdges.MEASURE,
          WaitTotals.MEASURE,
          Meetings.MEASURE);

  private Measures() {}
}
