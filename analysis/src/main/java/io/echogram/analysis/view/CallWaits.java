package io.echogram.analysis.view;

import io.echogram.analysis.fact.Wait;
import io.echogram.analysis.measure.Scope;
import io.echogram.analysis.run.Query;
import io.echogram.analysis.run.RunView;
import io.echogram.analysis.time.UnknownWaits;
import io.echogram.schemas.Values;
import org.jspecify.annotations.Nullable;

/**
 * The time that a rank waited during one call, and the longest of those waits.
 *
 * @param whyUnknown why the trace may hide some of the rank's waits; null if it does not
 */
public record CallWaits(long time, @Nullable SingleWait longest, @Nullable String whyUnknown) {
  public static CallWaits of(RunView run, SingleCall call) {
    Scope span = new Scope(call.start(), call.end(), 1);
    long[] total = {0};
    SingleWait longest =
        SingleWait.longest(
            run,
            Query.between(call.start(), call.end() + 1),
            wait -> {
              long time = wait.rank() == call.rank() ? span.overlap(wait.start(), wait.end()) : 0;
              total[0] += time;
              return time;
            });
    String why = UnknownWaits.of(run).why(call.rank());
    return new CallWaits(longest == null && why != null ? Values.UNKNOWN : total[0], longest, why);
  }

  /** The call with the longest wait of the query's kind, rank and line; null if there is none. */
  static @Nullable SingleCall withLongestWait(RunView run, Query query) {
    int kind = Wait.KINDS.indexOf(query.choice("wait", Wait.KINDS.toArray(String[]::new)));
    Scope range = run.scope(query);
    SingleWait longest =
        SingleWait.longest(
            run,
            query.rangeOnly(),
            wait ->
                wait.kind() == kind
                        && query.keepsRank(wait.rank())
                        && query.keeps("source", run.catalog().source(wait.callSite()))
                    ? range.overlap(wait.start(), wait.end())
                    : 0);
    return longest == null ? null : longest.call(run);
  }
}
