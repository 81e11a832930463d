package io.echogram.analysis.view;

import io.echogram.analysis.fact.Fact;
import io.echogram.analysis.measure.time.Profile;
import io.echogram.analysis.run.Query;
import io.echogram.analysis.run.RunView;
import io.echogram.schemas.rows.CallRow;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;

/** A call that the timeline draws by itself, in a row of its {@link Axis}. */
public record DrawnCall(SingleCall call, int row) {
  public static final int MOST = 3000;

  /** A call of less than this part of the range has no room for edges. */
  private static final int WIDE = 250;

  /** All in the range if they are few, else the longest of the wide ones. */
  public static List<DrawnCall> of(RunView run, Query query) {
    Axis axis = Axis.ofLanes(run, query);
    if (axis.groups() == 0 || axis.members(0).size() > 1) {
      return List.of();
    }
    long wide = run.duration(query) / WIDE;
    PriorityQueue<DrawnCall> longest =
        new PriorityQueue<>(
            Comparator.comparingLong((DrawnCall drawn) -> drawn.call.length())
                .thenComparing(DrawnCall::call, SingleCall.IN_TIME));
    boolean[] crowded = {false};
    run.forEach(
        Fact.CALLS,
        query.rangeOnly(),
        CallRow::new,
        call -> {
          if ((!crowded[0] || call.end() - call.start() >= wide)
              && Profile.touches(call.start(), call.end(), query.from(), query.to())
              && axis.of(call) != Axis.OUTSIDE) {
            longest.add(new DrawnCall(SingleCall.of(call), axis.of(call)));
            if (longest.size() > MOST) {
              longest.remove();
              crowded[0] = true;
            }
          }
        });
    return longest.stream()
        .filter(drawn -> !crowded[0] || drawn.call.length() >= wide)
        .sorted(Comparator.comparing(DrawnCall::call, SingleCall.IN_TIME))
        .toList();
  }
}
