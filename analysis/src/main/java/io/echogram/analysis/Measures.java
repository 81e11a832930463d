package io.echogram.analysis;

import io.echogram.analysis.measure.Measure;
import io.echogram.analysis.measure.message.Latencies;
import io.echogram.analysis.measure.message.Totals;
import io.echogram.analysis.measure.message.UnmatchedTotals;
import io.echogram.analysis.measure.network.Flows;
import io.echogram.analysis.measure.network.PairLoad;
import io.echogram.analysis.measure.progress.LongWaits;
import io.echogram.analysis.measure.progress.LoopTotals;
import io.echogram.analysis.measure.progress.StepWindows;
import io.echogram.analysis.measure.rank.CollectiveCalls;
import io.echogram.analysis.measure.rank.Counters;
import io.echogram.analysis.measure.rank.Gaps;
import io.echogram.analysis.measure.rank.Injection;
import io.echogram.analysis.measure.rank.RankSizes;
import io.echogram.analysis.measure.rank.Sizes;
import io.echogram.analysis.measure.rank.Transfers;
import io.echogram.analysis.measure.rank.UsageWindows;
import io.echogram.analysis.measure.time.CategoryEdges;
import io.echogram.analysis.measure.time.CollectiveMatches;
import io.echogram.analysis.measure.time.FileTotals;
import io.echogram.analysis.measure.time.NestedCalls;
import io.echogram.analysis.measure.time.Profile;
import io.echogram.analysis.measure.time.Samples;
import io.echogram.analysis.measure.time.UnmatchedCollectives;
import io.echogram.analysis.measure.time.WaitPlaces;
import io.echogram.analysis.measure.time.WaitTotals;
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
          UnmatchedTotals.MEASURE,
          // Sizes, ranks, collectives and counters: shelves 48 to 63.
          Sizes.MEASURE,
          RankSizes.MEASURE,
          Gaps.MEASURE,
          Injection.MEASURE,
          CollectiveCalls.MEASURE,
          Counters.MEASURE,
          Transfers.MEASURE,
          UsageWindows.MEASURE,

          // Network and resources: shelves 64 to 79.
          Flows.MEASURE,
          PairLoad.MEASURE,

          // Functions, waits and clocks: shelves 80 to 95. Release 0.2.0 used 81.
          Profile.MEASURE,
          CategoryEdges.MEASURE,
          FileTotals.MEASURE,
          WaitTotals.MEASURE,
          CollectiveMatches.MEASURE,
          NestedCalls.MEASURE,
          Samples.MEASURE,
          WaitPlaces.MEASURE,
          UnmatchedCollectives.MEASURE,
          // Progress: shelves 112 to 127.
          LoopTotals.MEASURE,
          StepWindows.MEASURE,
          LongWaits.MEASURE);

  private Measures() {}
}
