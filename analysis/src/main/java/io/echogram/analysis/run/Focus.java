package io.echogram.analysis.run;

import io.echogram.analysis.fact.Fact;
import io.echogram.schemas.BadInputException;
import io.echogram.schemas.Durations;
import io.echogram.schemas.rows.CallRow;
import java.util.BitSet;
import java.util.Map;

/** Selects a part of a run by the parameters {@code from}, {@code to} and {@code focus}. */
public final class Focus {
  public static final String PARAMETER = "focus";

  private Focus() {}

  /**
   * As {@link Query#parse}. A focus narrows the range to the time from the first entry into that
   * function, on any rank, to the last exit.
   *
   * @throws BadInputException if the run has no such function
   */
  public static Query parse(Map<String, String> options, RunView run) {
    Query query = Query.parse(options, run.catalog());
    String function = options.get(PARAMETER);
    if (function == null) {
      return query;
    }
    Span calls = RangeCache.get(run, Span.class, function, same -> span(same, function));
    long from = Math.max(query.from(), calls.first());
    return query.within(from, Math.max(from, Math.min(query.to(), calls.last())));
  }

  /** As {@link #parse}, but also refuses a range that has none of the run's time. */
  public static Query require(Map<String, String> options, RunView run) {
    Query part = parse(options, run);
    if (!part.rangeOnly().isWholeRun() && run.duration(part) == 0) {
      throw new BadInputException(
          "that part of the run '%s' is empty: the run lasts from %s to %s"
              .formatted(
                  run.name(), Durations.describe(run.start()), Durations.describe(run.end())));
    }
    return part;
  }

  /** As in "from 10 ms to 2.5 s". */
  public static String describe(RunView run, Query part) {
    return "from %s to %s"
        .formatted(
            Durations.describe(Math.max(run.start(), part.from())),
            Durations.describe(Math.min(run.end(), part.to())));
  }

  private static Span span(RunView run, String text) {
    Catalog names = run.catalog();
    String function = FunctionNames.complete(text, names);
    BitSet sites = new BitSet();
    for (int site = 0; site < names.sites().size(); site++) {
      sites.set(site, function.equals(names.function(site)));
    }
    long[] span = {Long.MAX_VALUE, Long.MIN_VALUE};
    if (!sites.isEmpty()) {
      run.forEach(
          Fact.CALLS,
          Query.ALL,
          CallRow::new,
          call -> {
            if (sites.get(call.site())) {
              span[0] = Math.min(span[0], call.start());
              span[1] = Math.max(span[1], call.end());
            }
          });
    }
    if (span[0] > span[1]) {
      throw new BadInputException(
          "focus: the run '%s' has no function or block named '%s'; the table functions lists them"
              .formatted(run.name(), function));
    }
    return new Span(span[0], span[1]);
  }
}
