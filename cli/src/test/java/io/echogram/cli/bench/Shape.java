package io.echogram.cli.bench;

import java.io.IOException;
import java.util.Arrays;
import java.util.Random;
import java.util.function.IntBinaryOperator;

/**
 * A made-up program, which can be written in several formats. Its times vary as measured ones do.
 *
 * @param name that of its files
 */
record Shape(String name, int ranks, long messages, Program program) {
  /** Takes calls in the order of each rank's time. Only some formats are written with all. */
  interface Calls {
    void message(Message message) throws IOException;

    default void enter(int rank, String function, long time) throws IOException {
      throw new UnsupportedOperationException();
    }

    default void leave(int rank, long time) throws IOException {
      throw new UnsupportedOperationException();
    }

    default void allreduce(int rank, long start, long end) throws IOException {
      throw new UnsupportedOperationException();
    }
  }

  /** A call of MPI_Send, and the one of MPI_Recv that takes its message. */
  record Message(int from, int to, long bytes, long sent, long returned, long posted, long taken) {}

  interface Program {
    void run(Clocks clocks) throws IOException;
  }

  /** The time that each rank has come to. */
  static final class Clocks {
    private final Random random = new Random(1);
    private final long[] now;
    private final Calls calls;

    Clocks(int ranks, Calls calls) {
      now = new long[ranks];
      this.calls = calls;
    }

    long work(int rank, int nanos) {
      return now[rank] += nanos + random.nextInt(nanos);
    }

    /** Each rank sends to one, and then each receives. */
    void exchange(int step, IntBinaryOperator partner) throws IOException {
      long[] sent = new long[now.length];
      long[] returned = new long[now.length];
      for (int rank = 0; rank < now.length; rank++) {
        sent[rank] = work(rank, 20_000);
        returned[rank] = work(rank, 300);
      }
      for (int rank = 0; rank < now.length; rank++) {
        receive(rank, partner.applyAsInt(rank, step), sent[rank], returned[rank]);
      }
    }

    void pass(int from, int to) throws IOException {
      receive(from, to, work(from, 500), work(from, 300));
    }

    private void receive(int from, int to, long sent, long returned) throws IOException {
      long posted = work(to, 200);
      now[to] = Math.max(posted, returned);
      calls.message(
          new Message(from, to, 1024L << (from % 4), sent, returned, posted, work(to, 1000)));
    }
  }

  static Shape ring(int ranks, int steps) {
    return exchanges("ring", ranks, steps, (rank, step) -> (rank + 1) % ranks);
  }

  static Shape allToAll(int ranks) {
    return exchanges("all-to-all", ranks, ranks - 1, (rank, step) -> (rank + step + 1) % ranks);
  }

  static Shape randomPartners(int ranks, int steps) {
    int[] offsets = new Random(2).ints(steps, 1, ranks).toArray();
    return exchanges("random", ranks, steps, (rank, step) -> (rank + offsets[step]) % ranks);
  }

  private static Shape exchanges(String kind, int ranks, int steps, IntBinaryOperator partner) {
    return new Shape(
        kind + "-" + ranks + "-" + steps,
        ranks,
        (long) ranks * steps,
        clocks -> {
          for (int step = 0; step < steps; step++) {
            clocks.exchange(step, partner);
          }
        });
  }

  static Shape masterAndWorkers(int ranks, int tasks) {
    return new Shape(
        "master-" + ranks + "-" + tasks,
        ranks,
        2L * tasks,
        clocks -> {
          for (int task = 0; task < tasks + ranks - 1; task++) {
            int worker = 1 + task % (ranks - 1);
            if (task >= ranks - 1) {
              clocks.work(worker, 200_000);
              clocks.pass(worker, 0);
            }
            if (task < tasks) {
              clocks.pass(0, worker);
            }
          }
        });
  }

  /** A ring whose every exchange lies beneath so many functions. */
  static Shape deepStacks(int ranks, int steps, int depth) {
    return new Shape(
        "deep-" + ranks + "-" + steps,
        ranks,
        (long) ranks * steps,
        clocks -> {
          for (int step = 0; step < steps; step++) {
            for (int call = 0; call < ranks * depth; call++) {
              int rank = call % ranks;
              String function = "level_" + call / ranks + "_" + step % 5;
              clocks.calls.enter(rank, function, clocks.work(rank, 100));
            }
            clocks.exchange(step, (rank, any) -> (rank + 1) % ranks);
            for (int call = 0; call < ranks * depth; call++) {
              clocks.calls.leave(call % ranks, clocks.work(call % ranks, 100));
            }
          }
        });
  }

  static Shape collectives(int ranks, int steps) {
    return new Shape(
        "collectives-" + ranks + "-" + steps,
        ranks,
        0,
        clocks -> {
          for (int step = 0; step < steps; step++) {
            long[] entered = new long[ranks];
            Arrays.setAll(entered, rank -> clocks.work(rank, 20_000));
            Arrays.fill(clocks.now, Arrays.stream(entered).max().orElseThrow());
            for (int rank = 0; rank < ranks; rank++) {
              clocks.calls.allreduce(rank, entered[rank], clocks.work(rank, 2000));
            }
          }
        });
  }

  void run(Calls calls) throws IOException {
    program.run(new Clocks(ranks, calls));
  }
}
