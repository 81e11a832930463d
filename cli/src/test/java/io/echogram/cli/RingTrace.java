package io.echogram.cli;

import io.echogram.testsupport.Fixtures;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/**
 * A SimGrid trace in which every rank computes for 1 ms, sends to both neighbours and receives from
 * them.
 */
public final class RingTrace {
  /**
   * It computes five times as long, and its messages to the next rank are a thousand times as
   * large.
   */
  public static final int ODD = 37;

  private RingTrace() {}

  /** A message of step s has 8 + s bytes. */
  public static Path write(Path trace, int ranks, int steps, IntFunction<String> name)
      throws IOException {
    List<String> sample = Files.readAllLines(Fixtures.sample("late_sender.trace"));
    try (PrintWriter out = new PrintWriter(Files.newBufferedWriter(trace))) {
      out.println(sample.get(0));
      sample.stream().filter(line -> line.startsWith("%")).forEach(out::println);
      out.println(
          "0 1 0 MPI\n2 2 1 MPI_STATE\n4 3 0 1 1 MPI_LINK\n5 7 2 PMPI_Recv \"1 0 0\"\n5 9 2 PMPI_Send \"0 0 1\"");
      IntStream.rangeClosed(1, ranks)
          .forEach(rank -> out.printf("6 0 %d 1 0 \"%s\"%n", rank, name.apply(rank - 1)));
      for (int step = 0; step < steps; step++) {
        writeStep(out, ranks, step);
      }
      IntStream.rangeClosed(1, ranks)
          .forEach(rank -> out.printf("7 %de-6 1 %d%n", 6000L * steps, rank));
    }
    return trace;
  }

  public static Path write(Path trace, int ranks, int steps) throws IOException {
    return write(trace, ranks, steps, rank -> "rank-" + rank);
  }

  private static void writeStep(PrintWriter out, int ranks, int step) {
    for (int by : new int[] {1, ranks - 1}) {
      for (int from = 1; from <= ranks; from++) {
        long time = 6000L * step + (from - 1 == ODD ? 5000 : 1000);
        int bytes = (8 + step) * (from - 1 == ODD && by == 1 ? 1000 : 1);
        out.printf(
            "12 %1$de-6 2 %2$d 9 %3$d%n15 %1$de-6 3 0 PTP %2$d %4$s %3$d%n13 %1$de-6 2 %2$d%n",
            time, from, bytes, key(from, (from - 1 + by) % ranks + 1, step));
      }
    }
    for (int to = 1; to <= ranks; to++) {
      long time = 6000L * step + (to - 1 == ODD ? 5000 : 1000);
      for (int by : new int[] {1, ranks - 1}) {
        long end = 6000L * step + (by == 1 ? 5900 : 6000);
        out.printf(
            "12 %1$de-6 2 %2$d 7 NA%n16 %3$de-6 3 0 PTP %2$d %4$s%n13 %3$de-6 2 %2$d%n",
            time, to, end, key((to - 1 + ranks - by) % ranks + 1, to, step));
        time = end;
      }
    }
  }

  private static String key(int from, int to, int step) {
    return from + "_" + to + "_6_" + step;
  }
}
