package io.echogram.cli.bench;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.IntStream;

/** What it costs to read an archive in four parts into three instances, and not in one into one. */
final class PartsBench {
  private static final int MILLIONS = 20;

  private PartsBench() {}

  static void measure(int rounds) throws Exception {
    List<Double> inOne = new ArrayList<>();
    List<Double> inParts = new ArrayList<>();
    try (BenchServer one = new BenchServer("one-data");
        BenchServer three = new BenchServer("three-data")) {
      three.join(2);
      for (int round = 0; round <= rounds; round++) {
        inOne.add(processorSeconds(one, 1, round));
        inParts.add(processorSeconds(three, 4, round));
      }
    }
    // The first round is the servers' start-up.
    double whole = Timing.percentile(inOne.subList(1, rounds + 1), 50);
    double parts = Timing.percentile(inParts.subList(1, rounds + 1), 50);
    Benchmark.report(
        "four parts into three instances",
        "CPU %.1f s against %.1f s for one into one: **%.2f times**",
        parts,
        whole,
        parts / whole);
  }

  /** Of ingests, instances and broker together, less what an archive of one step takes them. */
  private static double processorSeconds(BenchServer server, int parts, int round)
      throws Exception {
    return ingest(
            server, "otf2-" + MILLIONS, "large-" + round, parts, MILLIONS * Benchmark.OTF2_MESSAGES)
        - ingest(server, "otf2-0", "empty-" + round, parts, 64 * 2);
  }

  private static double ingest(
      BenchServer server, String archive, String run, int parts, long messages) throws Exception {
    double before = server.cpuSeconds();
    List<Callable<Timing>> ingests =
        IntStream.rangeClosed(1, parts)
            .<Callable<Timing>>mapToObj(
                part ->
                    () ->
                        Timing.echogram(
                            "ingest",
                            archive,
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
    Benchmark.requireWhole(server.api.awaitEnd(run), messages);
    return clients + server.cpuSeconds() - before;
  }
}
