package io.echogram.analysis.view;

import static io.echogram.schemas.Values.NONE;
import static io.echogram.schemas.Values.UNKNOWN;

import io.echogram.analysis.fact.Fact;
import io.echogram.analysis.fact.Wait;
import io.echogram.analysis.fact.WaitRow;
import io.echogram.analysis.measure.Scope;
import io.echogram.analysis.run.Query;
import io.echogram.analysis.run.RunView;
import io.echogram.analysis.time.UnknownWaits;
import io.echogram.schemas.rows.CallRow;
import io.echogram.schemas.rows.Rows;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The time that a rank waited during one call, with the kind, the cause and the end of its longest
 * wait.
 *
 * @param whyUnknown why the trace may hide some of the rank's waits; null if it does not
 */
public record CallWaits(
    long time, @Nullable String kind, int cause, long until, @Nullable String whyUnknown) {
  public static CallWaits of(RunView run, CallRow call) {
    Scope span = new Scope(call.start(), call.end(), 1);
    Rows own = new Rows(4);
    run.forEach(
        Fact.WAITS,
        Query.between(call.start(), call.end() + 1),
        WaitRow::new,
        wait -> {
          if (wait.rank() == call.rank() && span.overlap(wait.start(), wait.end()) > 0) {
            own.add(span.overlap(wait.start(), wait.end()), wait.end(), wait.kind(), wait.cause());
          }
        });
    String why = UnknownWaits.of(run).why(call.rank());
    if (own.isEmpty()) {
      return new CallWaits(why == null ? 0 : UNKNOWN, null, NONE, UNKNOWN, why);
    }
    int longest = own.order(0, 1)[own.size() - 1];
    return new CallWaits(
        IntStream.range(0, own.size()).mapToLong(row -> own.get(row, 0)).sum(),
        Wait.KINDS.get(own.id(longest, 2)),
        own.id(longest, 3),
        own.get(longest, 1),
        why);
  }
}
