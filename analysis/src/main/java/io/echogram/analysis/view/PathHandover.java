package io.echogram.analysis.view;

import io.echogram.analysis.path.CriticalPath;
import io.echogram.analysis.run.Query;
import io.echogram.analysis.run.RunView;
import io.echogram.schemas.MpiCall;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Where the critical path left one rank for the next.
 *
 * @param call the one that the next rank had waited for; null if it is not recorded
 */
public record PathHandover(int rank, long time, @Nullable SingleCall call) {
  /** The last before the path came to a call; null if the call is off the path, or at its start. */
  public static @Nullable PathHandover before(RunView run, SingleCall call) {
    List<CriticalPath.Step> steps = CriticalPath.steps(run, Query.ALL);
    for (int at = steps.size() - 1; at > 0 && steps.get(at).end() >= call.start(); at--) {
      CriticalPath.Step step = steps.get(at);
      if (step.rank() == call.rank()
          && step.start() <= call.end()
          && (step.end() > call.start() || comesInTime(run, call, step))) {
        return from(run, steps.get(at - 1));
      }
    }
    return null;
  }

  /**
   * Of the calls that are entered as a step ends, those after the one that hands over are off it.
   */
  private static boolean comesInTime(RunView run, SingleCall call, CriticalPath.Step step) {
    SingleCall last = from(run, step).call;
    return last == null ? call.length() == 0 : SingleCall.IN_TIME.compare(call, last) <= 0;
  }

  private static PathHandover from(RunView run, CriticalPath.Step step) {
    long time = step.end();
    SingleWait ended =
        SingleWait.longest(
            run,
            Query.between(time, time + 1),
            wait -> wait.end() == time && wait.cause() == step.rank() ? time - wait.start() : 0);
    SingleCall call =
        ended != null
            ? ended.causeCall(run)
            : CallFinder.underWay(
                run,
                time,
                each ->
                    each.rank() == step.rank()
                        && run.catalog().call(each.site()).kind() == MpiCall.Kind.FINALIZE,
                SingleCall.IN_TIME);
    return new PathHandover(step.rank(), time, call);
  }
}
