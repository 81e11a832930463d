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
    double whole = processorSeconds(1, 1, rounds);
    double parts = processorSeconds(4, 3, rounds);
    Benchmark.report(
        "four parts into three instances",
        "CPU %.1f s against %.1f s for one into one: **%.2f times**",
        parts,
        whole,
        parts / whole);
  }

  /** Of ingests, instances and broker together, less what an archive of one step takes them. */
  private static double processorSeconds(int parts, int instances, int rounds) throws Exception {
    try (BenchServer server = new BenchServer()) {
      server.join(instances - 1);
      long messages = MILLIONS * Benchmark.OTF2_MESSAGES;
      ingest(server, "otf2-" + MILLIONS, "first", parts, messages);
      List<Double> spent = new ArrayList<>();
      for (int round = 0; round < rounds; round++) {
        spent.add(
            ingest(server, "otf2-" + MILLIONS, "large-" + round, parts, messages)
                - ingest(server, "otf2-0", "empty-" + round, parts, 64 * 2));
      }
      return Timing.percentile(spent, 50);
    }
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
