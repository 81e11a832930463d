package io.echogram.cli.bench;

import static io.echogram.cli.bench.Benchmark.report;
import static java.nio.file.StandardOpenOption.APPEND;

import io.echogram.cli.Api;
import io.echogram.cli.Echogram;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.apache.kafka.common.utils.Utils;

/** How soon a live run shows, and what watching costs the simulation. */
final class LiveBench {
  private static final int MESSAGES = 100;
  private static final String SIMULATION =
      "smpirun -np 64 -platform simulation/cluster.xml -hostfile simulation/hosts -trace-file watched.trace"
          + " --cfg=smpi/simulate-computation:no --log=root.thres:critical";
  private static final String TRACING =
      " -trace --cfg=tracing/smpi/display-sizes:yes --cfg=tracing/precision:9";
  private static final String PROGRAM = " simulation/halo 500";

  private LiveBench() {}

  static void delay(BenchServer server) throws IOException, InterruptedException {
    Path file = Files.writeString(Path.of("growing.trace"), Traces.start(2));
    List<Double> delays = new ArrayList<>();
    Random pauses = new Random(1);
    try (Echogram follower =
        Echogram.start(
            Path.of("."),
            "ingest",
            file,
            "--follow",
            "--run",
            "growing",
            "--bootstrap-servers",
            server.kafka)) {
      Echogram.await(
          "the run",
          () ->
              !follower.process().isAlive()
                  || server.api.send("GET", Api.run("growing")).statusCode() == 200);
      for (int message = 1; message <= MESSAGES; message++) {
        Thread.sleep(pauses.nextInt(100));
        Files.writeString(
            file,
            Traces.send(message * 1000L, 1, 2) + Traces.receive(message * 1000L, 1, 2),
            APPEND);
        delays.add(server.millisUntil("growing", message));
      }
    }
    report(
        "from a line written to its message over HTTP",
        "95th percentile %.0f ms, of %d",
        Timing.percentile(delays, 95),
        MESSAGES);
  }

  static void overhead(int rounds) throws IOException, InterruptedException {
    List<Double> plain = new ArrayList<>();
    List<Double> watched = new ArrayList<>();
    for (int round = 0; round < rounds; round++) {
      plain.add(Timing.of((Object[]) (SIMULATION + TRACING + PROGRAM).split(" ")).seconds());
      Utils.delete(Path.of("watch-data").toFile());
      String watch =
          "watch --exit --port 0 --kafka-port 0 --data-dir watch-data -- time -o simulation.txt -f %e ";
      Timing.echogram((Object[]) (watch + SIMULATION + PROGRAM).split(" "));
      watched.add(Double.parseDouble(Files.readString(Path.of("simulation.txt")).strip()));
    }
    double alone = Timing.percentile(plain, 50);
    double observed = Timing.percentile(watched, 50);
    report(
        "a simulation under `watch`",
        "%.1f s against %.1f s with plain tracing: **%.2f times** the time",
        observed,
        alone,
        observed / alone);
  }
}
