package io.echogram.cli.bench;

import io.echogram.cli.Api;
import io.echogram.cli.RingTrace;
import io.echogram.cli.SharedServer;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;

/** How long a running server takes over the questions that cost most. */
final class AnswersBench {
  private static final int MANY_RUNS = 1000;

  private AnswersBench() {}

  static void measure() throws IOException, InterruptedException {
    try (BenchServer server = new BenchServer()) {
      server.ingest(Traces.HALO, "halo", Traces.HALO_MESSAGES);
      for (String table : List.of("findings", "critical_path", "causes")) {
        server.millis(Api.run("halo") + "/" + table);
        Benchmark.report(
            "`" + table + "`, asked again",
            "%.0f ms",
            server.millis(Api.run("halo") + "/" + table));
      }
      String prediction = "/prediction?latency=1us&speedup=rank-5=2";
      double million = server.millis(Api.run("halo") + prediction);
      Benchmark.report("a prediction", "%.1f s", million / 1e3);
      server.ingest(Traces.tenfold(), "tenfold", 10 * Traces.HALO_MESSAGES);
      Benchmark.report(
          "the same of ten times the messages",
          "%.1f times the time",
          server.millis(Api.run("tenfold") + prediction) / million);
    }
    try (BenchServer server = new BenchServer()) {
      server.ingest(Traces.allToAll(), "wide", (long) Traces.MANY_RANKS * Traces.MANY_RANKS);
      Benchmark.report(
          "`compare` of a million links",
          "%.1f s",
          server.millis(Api.run("wide") + "/compare/wide?section=links&top=100") / 1e3);
    }
    try (BenchServer server = new BenchServer()) {
      SharedServer loader = new SharedServer(server.api, server.kafka);
      Path small = RingTrace.write(Path.of("small.trace"), 4, 3);
      IntStream.range(0, MANY_RUNS).parallel().forEach(run -> loader.publish("run-" + run, small));
      IntStream.range(0, MANY_RUNS).forEach(run -> server.api.awaitEnd("run-" + run));
      Benchmark.report(
          "the list of 1,000 runs",
          "%.0f ms, then %.0f ms",
          server.millis("/api/v1/runs"),
          server.millis("/api/v1/runs"));
    }
  }
}
