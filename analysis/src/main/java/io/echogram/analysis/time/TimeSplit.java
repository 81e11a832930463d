package io.echogram.analysis.time;

import io.echogram.analysis.run.Query;
import io.echogram.analysis.run.RunView;
import java.util.List;
import java.util.function.Consumer;

/**
 * How the MPI ranks spent a stretch of the run. Times are nanoseconds.
 *
 * <p>The efficiencies are POP's. They leave start-up out, and take I/O as work that a rank has to
 * do, so that neither is charged to communication.
 *
 * @param length the part of the stretch that the run covers
 * @param categorised false if I/O, start-up and idling were not told from computing and MPI
 */
public record TimeSplit(
    long start, long end, long length, List<Share> ranks, Total total, boolean categorised) {
  public static final String UNCATEGORISED =
      "An earlier release recorded this run, and did not tell I/O, start-up and idling apart. Ingest the trace again for them.";

  /**
   * One rank's time. The first five parts add up to the time for which it existed.
   *
   * @param compute outside MPI and I/O, however many of its threads work
   * @param mpi in MPI calls without waiting for a partner
   * @param threads its main thread and its {@link Threads workers}
   * @param useful the work of those threads together
   * @param idle their idling together
   */
  public record Share(
      int rank,
      long compute,
      long waiting,
      long mpi,
      long io,
      long startup,
      int threads,
      long useful,
      long idle) {

    public long busy() {
      return compute + io;
    }

    public long life() {
      return compute + waiting + mpi + io + startup;
    }
  }

  /** All ranks together. */
  public static final class Total {
    private long compute;
    private long waiting;
    private long mpi;
    private long io;
    private long startup;
    private long life;
    private long useful;
    private long threadTime;
    private double busy;
    private long mostCompute;
    private long mostBusy;
    private long mostWorking;

    void add(Share share) {
      compute += share.compute;
      waiting += share.waiting;
      mpi += share.mpi;
      io += share.io;
      startup += share.startup;
      life += share.life();
      useful += share.useful;
      threadTime += share.compute * share.threads;
      busy += (double) share.busy();
      mostCompute = Math.max(mostCompute, share.compute);
      mostBusy = Math.max(mostBusy, share.busy());
      mostWorking = Math.max(mostWorking, share.life() - share.startup);
    }

    public long compute() {
      return compute;
    }

    public long waiting() {
      return waiting;
    }

    public long mpi() {
      return mpi;
    }

    public long io() {
      return io;
    }

    public long startup() {
      return startup;
    }

    public long life() {
      return life;
    }
  }

  /** The query's range as a whole. */
  public static TimeSplit whole(RunView run, Query query) {
    return new Splitter(run, query).whole();
  }

  /** Each window of the query's range that the run reaches. */
  public static void windows(RunView run, Query query, Consumer<TimeSplit> visitor) {
    new Splitter(run, query).windows(visitor);
  }

  /** The length without start-up. */
  public long working() {
    return total.startup == 0 ? length : total.mostWorking;
  }

  /** NaN if no rank is busy. */
  public double loadBalance() {
    return meanBusy() / (double) mostBusy();
  }

  public double communicationEfficiency() {
    return ranks.isEmpty() ? Double.NaN : (double) mostBusy() / (double) working();
  }

  public double parallelEfficiency() {
    return meanBusy() / (double) working();
  }

  /** The useful share of all threads' time while their rank computes; NaN if none does. */
  public double threadEfficiency() {
    return categorised ? (double) total.useful / (double) total.threadTime : Double.NaN;
  }

  public double hybridEfficiency() {
    return categorised && total.compute == 0
        ? parallelEfficiency()
        : threadEfficiency() * parallelEfficiency();
  }

  /** NaN without ranks, as is {@link #meanBusy}. */
  public double meanCompute() {
    return (total.busy - (double) total.io) / ranks.size();
  }

  public long mostCompute() {
    return total.mostCompute;
  }

  public double meanBusy() {
    return total.busy / ranks.size();
  }

  public long mostBusy() {
    return total.mostBusy;
  }
}
