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

    default void allreduce(Call call) throws IOException {
      throw new UnsupportedOperationException();
    }
  }

  /**
   * @param since when its rank left the call before
   */
  record Call(int rank, long since, long start, long end) {}

  /** A call of MPI_Send, and the one of MPI_Recv that takes its message. */
  record Message(Call send, Call receive, long bytes) {}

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
      Call[] sends = new Call[now.length];
      Arrays.setAll(sends, rank -> send(rank, 20_000));
      for (Call send : sends) {
        receive(send, partner.applyAsInt(send.rank, step));
      }
    }

    void pass(int from, int to) throws IOException {
      receive(send(from, 500), to);
    }

    private Call send(int rank, int work) {
      return new Call(rank, now[rank], work(rank, work), work(rank, 300));
    }

    private void receive(Call send, int to) throws IOException {
      long since = now[to];
      long posted = work(to, 200);
      now[to] = Math.max(posted, send.end);
      Call receive = new Call(to, since, posted, work(to, 1000));
      calls.message(new Message(send, receive, 1024L << (send.rank % 4)));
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
            long[] since = clocks.now.clone();
            long[] entered = new long[ranks];
            Arrays.setAll(entered, rank -> clocks.work(rank, 20_000));
            Arrays.fill(clocks.now, Arrays.stream(entered).max().orElseThrow());
            for (int rank = 0; rank < ranks; rank++) {
              clocks.calls.allreduce(
                  new Call(rank, since[rank], entered[rank], clocks.work(rank, 2000)));
            }
          }
        });
  }

  void run(Calls calls) throws IOException {
    program.run(new Clocks(ranks, calls));
  }
}
