package io.echogram.analysis.path;

import io.echogram.analysis.measure.Scope;
import io.echogram.analysis.run.Query;
import io.echogram.analysis.run.RunView;
import io.echogram.analysis.time.SampleCounts;
import io.echogram.schemas.Values;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Sums the causes of a running run's older waits once, so that a query only adds the latest. */
final class RunningCauses {
  /** Ids differ from view to view, and names do not. */
  private record Place(
      String rank, String function, @Nullable String source, @Nullable String library) {}

  /** The causes of all waits before a time. */
  private record Sums(long until, Map<Place, Causes.Cause> byPlace) {}

  private volatile Sums older = new Sums(Scope.EARLIEST, Map.of());

  private RunningCauses() {}

  static List<Causes.Cause> of(RunView run) {
    Sums sums =
        run.shared(
            Sums.class,
            Sums.class,
            () -> run.lasting(RunningCauses.class, RunningCauses::new).catchUp(run));
    return sums.byPlace.entrySet().stream()
        .map(each -> with(run.catalog().find(each.getKey().rank), each.getValue(), null))
        .filter(cause -> cause.rank() != Values.NONE)
        .sorted(Causes.COSTLIEST_FIRST)
        .toList();
  }

  private Sums catchUp(RunView run) {
    long recent = run.recent().from();
    Sums sums = older;
    // A cut hides what led to the waits just after it, so cuts are kept apart.
    if (sums.until < recent - (run.end() - recent) / 4) {
      sums = extend(run, sums, recent);
      older = sums;
    }
    return extend(run, sums, Scope.LATEST);
  }

  private static Sums extend(RunView run, Sums sums, long until) {
    Map<Place, Causes.Cause> byPlace = new HashMap<>(sums.byPlace);
    SampleCounts samples = SampleCounts.of(run, Query.ALL);
    for (Causes.Cause cause : Causes.of(run, Query.between(sums.until, until))) {
      byPlace.merge(
          new Place(
              String.valueOf(run.catalog().name(cause.rank())),
              cause.function(),
              // The line that most samples find can change from one stretch to the next.
              samples.isSampled(cause.function()) && cause.library() == null
                  ? null
                  : cause.source(),
              cause.library()),
          cause,
          (one, other) ->
              one.caused() >= other.caused()
                  ? with(one.rank(), one, other)
                  : with(other.rank(), other, one));
    }
    return new Sums(until, byPlace);
  }

  /** A cause under a rank's id, with the times of another added. */
  private static Causes.Cause with(int rank, Causes.Cause cause, Causes.@Nullable Cause more) {
    double[] byKind = cause.byKind().clone();
    Arrays.setAll(byKind, kind -> byKind[kind] + (more == null ? 0 : more.byKind()[kind]));
    return new Causes.Cause(
        rank,
        cause.function(),
        cause.source(),
        cause.library(),
        cause.caused() + (more == null ? 0 : more.caused()),
        cause.direct() + (more == null ? 0 : more.direct()),
        byKind);
  }
}
