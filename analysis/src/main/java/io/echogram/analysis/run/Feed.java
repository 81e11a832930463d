package io.echogram.analysis.run;

import io.echogram.analysis.measure.Scope;
import io.echogram.schemas.avro.SourceState;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How one source feeds a run. The components are JSON fields of the summary.
 *
 * @param sourceId empty for a whole trace
 * @param reachedS the trace time up to which all its ranks have been read
 * @param progress the share of its input read, where that is known
 * @param idleS how long ago it was last heard of; null once it has ended
 */
public record Feed(
    String sourceId,
    String status,
    long events,
    double reachedS,
    @Nullable Double progress,
    @Nullable Double idleS) {
  public static final String RUNNING = "running";

  /** It is the source that the others are ahead of by a tenth of the run or more. */
  public static final String LAGGING = "lagging";

  public static final String SILENT = "silent";
  public static final String ENDED = "ended";

  /** The run was finished without it. */
  public static final String ABANDONED = "abandoned";

  /** Several heartbeats, so that a busy machine is not taken for a dead one. */
  private static final long SILENT_MS = 10_000;

  private static final long BACKLOG_MS = 3000;

  /** The sources that have been heard of. */
  public static List<Feed> of(RunView run) {
    List<SourceState> sources = run.state().getSources();
    long front = sources.stream().mapToLong(Feed::reached).max().orElse(0);
    return sources.stream().map(source -> of(run, source, front)).toList();
  }

  /**
   * The trace time up to which all ranks are known. The follower of a real job goes on counting
   * while no rank has an event, so this can be after the run's latest one.
   */
  public static long now(RunView run) {
    long reached = SourceStates.reached(run.state());
    return run.reached() < run.end() || reached == Scope.LATEST
        ? run.reached()
        : Math.max(run.end(), reached);
  }

  /** Whether batches are waiting for the processor, so that silence says nothing of a source. */
  public static boolean isBacklogged(RunView run) {
    return run.backlogMs() >= BACKLOG_MS;
  }

  private static Feed of(RunView run, SourceState source, long front) {
    long idle = Math.max(0, System.currentTimeMillis() - source.getHeardMs());
    boolean over = source.getEnded() || run.state().getAbandoned();
    String status =
        source.getEnded()
            ? ENDED
            : over
                ? ABANDONED
                : idle >= SILENT_MS && !isBacklogged(run)
                    ? SILENT
                    : front - reached(source) > (run.end() - run.start()) / 10 ? LAGGING : RUNNING;
    return new Feed(
        source.getId(),
        status,
        source.getEvents(),
        Math.max(run.start(), reached(source)) / 1e9,
        over ? null : source.getProgress(),
        over ? null : idle / 1e3);
  }

  private static long reached(SourceState source) {
    return source.getEnded() ? source.getWatermarkNs() : source.getReachedNs();
  }
}
