package io.echogram.analysis.time;

import io.echogram.analysis.run.Query;
import io.echogram.analysis.run.RunView;
import java.util.List;

/**
 * How one thread spent a stretch of the run, in nanoseconds. The parts add up to the time for which
 * its rank existed, so a worker is idle before it starts and after it ends.
 */
public record ThreadTime(
    int rank, int lane, long useful, long mpi, long io, long idle, long startup) {

  /** The main thread and the {@link Threads workers} of each MPI rank, over the query's range. */
  public static List<ThreadTime> of(RunView run, Query query) {
    return new Splitter(run, query).threads();
  }
}
