package io.echogram.cli.bench;

import io.echogram.cli.Echogram;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.IntStream;

/** What it costs to read an archive in four parts into three instances, and not in one into one. */
final class PartsBench {
  private static final int LARGE = 80;
  private static final int SMALL = 20;

  private PartsBench() {}

  static void measure(int rounds) throws Exception {
    List<Double> inOne = new ArrayList<>();
    List<Double> inParts = new ArrayList<>();
    try (BenchServer one = new BenchServer(Echogram.LAUNCHER, "one-data");
        BenchServer three = new BenchServer(Echogram.LAUNCHER, "three-data")) {
      three.join(2);
      ingest(one, SMALL, "first", 1);
      ingest(three, SMALL, "first", 4);
      for (int round = 0; round < rounds; round++) {
        inOne.add(processorSeconds(one, 1, round));
        inParts.add(processorSeconds(three, 4, round));
      }
    }

    double whole = Timing.percentile(inOne, 50);
    double parts = Timing.percentile(inParts, 50);
    Benchmark.report(
        "four parts into three instances",
        "CPU %.1f s against %.1f s for one into one: **%.2f times**",
        parts,
        whole,
        parts / whole);
  }

  /**
   * Of ingests, instances and broker together, less what a smaller archive takes them: start-up
   * includes compiling.
   */
  private static double processorSeconds(BenchServer server, int parts, int round)
      throws Exception {
    return ingest(server, LARGE, "large-" + round, parts)
        - ingest(server, SMALL, "small-" + round, parts);
  }

  private static double ingest(BenchServer server, int millions, String run, int parts)
      throws Exception {
    double before = server.cpuSeconds();
    List<Callable<Timing>> ingests =
        IntStream.rangeClosed(1, parts)
            .<Callable<Timing>>mapToObj(
                part ->
                    () ->
                        Timing.echogram(
                            "ingest",
                            "otf2-" + millions,
                            "--run",
                            run,
                            "--part",
                            part + "/" + parts,
                            "--bootstrap-servers",
                            server.kafka))
            .toList();
    ExecutorService pool = Executors.newFixedThreadPool(parts);
    double clients = 0;
    try {
      for (Future<Timing> each : pool.invokeAll(ingests)) {
        clients += each.get().cpu();
      }
    } finally {
      pool.shutdown();
    }
    Benchmark.requireWhole(server.api.awaitEnd(run), millions * Benchmark.OTF2_MESSAGES);
    return clients + server.cpuSeconds() - before;
  }
}
