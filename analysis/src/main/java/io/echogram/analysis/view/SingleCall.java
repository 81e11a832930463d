package io.echogram.analysis.view;

import io.echogram.schemas.Callers;
import io.echogram.schemas.Values;
import io.echogram.schemas.rows.CallRow;
import java.util.Comparator;

/**
 * One call, or one stretch of a rank's time outside all calls, which is known as {@code
 * (computing)}.
 *
 * @param site NONE for such a stretch
 * @param sourceSite the site that gives it its line: of a stretch, that of the call which ends it
 */
public record SingleCall(
    CallId id,
    int site,
    long callers,
    long end,
    int depth,
    long calls,
    boolean unfinished,
    int sourceSite) {
  static final Comparator<SingleCall> IN_TIME =
      Comparator.comparing(SingleCall::id, CallId.IN_TIME);

  static final Comparator<SingleCall> LONGEST_FIRST =
      Comparator.comparingLong((SingleCall call) -> -call.length()).thenComparing(IN_TIME);

  public static SingleCall of(CallRow call) {
    return new SingleCall(
        CallId.of(call),
        call.site(),
        call.callers(),
        call.end(),
        call.depth(),
        call.calls(),
        call.isUnfinished(),
        call.site());
  }

  /** It has no turn, so its id holds its length in that place, below 0. */
  static SingleCall computing(int rank, int lane, long start, long end) {
    return new SingleCall(
        new CallId(rank, lane, start - end, start),
        Values.NONE,
        Callers.TOP,
        end,
        0,
        0,
        false,
        Values.NONE);
  }

  SingleCall atLineOf(int other) {
    return new SingleCall(id, site, callers, end, depth, calls, unfinished, other);
  }

  public int rank() {
    return id.rank();
  }

  public long start() {
    return id.start();
  }

  long length() {
    return end - start();
  }
}
