package io.echogram.analysis.time;

import io.echogram.analysis.run.Query;
import io.echogram.analysis.run.RunView;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.ToLongFunction;

/**
 * How the MPI ranks spent a stretch of the run. Times are nanoseconds.
 *
 * @param length the part of the stretch that the run covers
 */
public record TimeSplit(long start, long end, long length, List<Share> ranks) {
  /**
   * One rank's time, for as long as it existed.
   *
   * @param mpi in MPI calls without waiting for a partner
   */
  public record Share(int rank, long compute, long waiting, long mpi) {}

  /** The query's range as a whole. */
  public static TimeSplit whole(RunView run, Query query) {
    return new Splitter(run, query).whole();
  }

  /** Each window of the query's range that the run reaches. */
  public static void windows(RunView run, Query query, Consumer<TimeSplit> visitor) {
    new Splitter(run, query).windows(visitor);
  }

  /** NaN if no rank computes. */
  public double loadBalance() {
    return meanCompute() / mostCompute();
  }

  public double communicationEfficiency() {
    return ranks.isEmpty() ? Double.NaN : (double) mostCompute() / length;
  }

  public double parallelEfficiency() {
    return meanCompute() / length;
  }

  /** Over all ranks. */
  public long total(ToLongFunction<Share> part) {
    return ranks.stream().mapToLong(part).sum();
  }

  public double meanCompute() {
    return ranks.stream().mapToDouble(Share::compute).average().orElse(Double.NaN);
  }

  public long mostCompute() {
    return ranks.stream().mapToLong(Share::compute).max().orElse(0);
  }
}
