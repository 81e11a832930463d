package io.echogram.cli.bench;

import io.echogram.cli.Api;
import io.echogram.cli.Echogram;
import io.echogram.cli.RingTrace;
import io.echogram.cli.SharedServer;
import io.echogram.server.Tables;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.TimeUnit;

/** Ingests, asks and deletes for half an hour, and shows what the server holds meanwhile. */
final class SoakBench {
  private static final int MINUTES = Integer.getInteger("echogram.minutes", 30);
  private static final int REPORTS = 6;
  private static final int KEPT = 5;
  private static final int RANKS = 64;
  private static final int STEPS = 100;

  private SoakBench() {}

  static void measure() throws IOException, InterruptedException {
    Path trace = RingTrace.write(Path.of("soak.trace"), RANKS, STEPS);
    // Kafka keeps the tombstones of a deleted run for a day, so only shorter times can show where
    // the disk settles.
    Path settings =
        Files.writeString(
            Path.of("soak.properties"),
            "topic.delete.retention.ms=120000\ntopic.segment.ms=120000\ntopic.max.compaction.lag.ms=120000");
    try (BenchServer server =
        new BenchServer(Echogram.LAUNCHER, "soak-data", "--kafka-config=" + settings)) {
      long start = System.nanoTime();
      int run = 0;
      for (int report = 1; report <= REPORTS; report++) {
        double disk = 0;
        for (;
            System.nanoTime() - start < TimeUnit.MINUTES.toNanos(MINUTES) / REPORTS * report;
            run++) {
          use(server, trace, run);
          disk = Math.max(disk, server.diskMegabytes(""));
          Thread.sleep(2000);
        }
        Benchmark.report(
            "after " + MINUTES * report / REPORTS + " minutes and " + run + " runs",
            "%s; stores %.0f MB, all data at most %.0f MB",
            server.holdings(),
            server.diskMegabytes("rocksdb"),
            disk);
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
