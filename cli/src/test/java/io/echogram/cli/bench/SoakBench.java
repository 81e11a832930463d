package io.echogram.cli.bench;

import io.echogram.cli.Api;
import io.echogram.cli.Echogram;
import io.echogram.cli.RingTrace;
import io.echogram.cli.SharedServer;
import io.echogram.server.Tables;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.DoubleSummaryStatistics;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** Ingests, asks and deletes at an even pace, and shows what the server holds meanwhile. */
final class SoakBench {
  /** Kafka compacts this often, so each report has one low and one peak of the disk. */
  private static final int REPORT_MINUTES = 10;

  private static final int MINUTES = Integer.getInteger("echogram.minutes", 40);
  private static final int SECONDS_PER_RUN = 4;
  private static final int KEPT = 5;
  private static final int RANKS = 64;
  private static final int STEPS = 100;

  private SoakBench() {}

  /**
   * Kafka keeps a deleted run's tombstones for a day, so only shorter times show where the disk
   * settles.
   */
  static void measureHastened() throws IOException, InterruptedException {
    Path settings =
        Files.write(
            Path.of("soak.properties"),
            Stream.of("delete.retention.ms", "segment.ms", "max.compaction.lag.ms")
                .map(name -> "topic." + name + "=120000")
                .toList());
    measure("--kafka-config=" + settings);
  }

  static void measure(String... options) throws IOException, InterruptedException {
    Path trace = RingTrace.write(Path.of("soak.trace"), RANKS, STEPS);
    try (BenchServer server = new BenchServer(Echogram.LAUNCHER, "soak-data", options)) {
      long start = System.nanoTime();
      int run = 0;
      for (int minutes = REPORT_MINUTES; minutes <= MINUTES; minutes += REPORT_MINUTES) {
        DoubleSummaryStatistics disk = new DoubleSummaryStatistics();
        while (System.nanoTime() - start < TimeUnit.MINUTES.toNanos(minutes)) {
          use(server, trace, run++);
          disk.accept(server.diskMegabytes(""));
          TimeUnit.NANOSECONDS.sleep(
              start + TimeUnit.SECONDS.toNanos((long) run * SECONDS_PER_RUN) - System.nanoTime());
        }
        Benchmark.report(
            "after " + minutes + " minutes and " + run + " runs",
            "%s; stores %.0f MB, all data %.0f to %.0f MB",
            server.holdings(),
            server.diskMegabytes("rocksdb"),
            disk.getMin(),
            disk.getMax());
      }
    }
  }

  private static void use(BenchServer server, Path trace, int run) {
    String name = "soak-" + run;
    new SharedServer(server.api, server.kafka).load(name, trace);
    Benchmark.requireWhole(server.api.json(Api.run(name)), 2L * RANKS * STEPS);
    Tables.ALL.forEach(table -> server.api.text(Api.run(name) + "/" + table.name()));
    server.api.text("/metrics");
    if (run >= KEPT
        && server.api.send("DELETE", Api.run("soak-" + (run - KEPT))).statusCode() != 204) {
      throw new IllegalStateException("a run could not be deleted");
    }
  }
}
