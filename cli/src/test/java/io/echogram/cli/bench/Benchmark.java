package io.echogram.cli.bench;

import static io.echogram.cli.bench.Traces.HALO;
import static io.echogram.cli.bench.Traces.HALO_MESSAGES;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.echogram.cli.Api;
import io.echogram.cli.Echogram;
import io.echogram.testsupport.Fixtures;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.FutureTask;

/** What bench/run runs, in the folder of its traces. Every timed run's result is checked. */
public final class Benchmark {
  private static final List<String> SECTIONS =
      List.of(
          "analyze",
          "ingest",
          "scale",
          "shapes",
          "formats",
          "otf2",
          "parts",
          "live",
          "collector",
          "dashboard",
          "answers");
  private static final String[] PLATFORM = {
    "--platform=simulation/cluster.xml", "--hostfile=simulation/hosts"
  };

  /** Those of each million events in the archives that bench/run makes. */
  static final long OTF2_MESSAGES = 64 * 2 * 642;

  private final int rounds;

  private Timing cold;

  private Benchmark(int rounds) {
    this.rounds = rounds;
  }

  public static void main(String[] arguments) throws Exception {
    Benchmark benchmark = new Benchmark(Integer.parseInt(arguments[0]));
    System.out.println("| measure | result |\n|---|---|");
    for (String section :
        arguments.length > 1 ? List.of(arguments).subList(1, arguments.length) : SECTIONS) {
      switch (section) {
        case "analyze" -> benchmark.analyze();
        case "ingest" -> benchmark.ingest();
        case "scale" -> benchmark.scale();
        case "shapes" -> ShapesBench.measure(benchmark.rounds);
        case "formats" -> ShapesBench.measureFormats(benchmark.rounds);
        case "otf2" -> benchmark.otf2();
        case "parts" -> PartsBench.measure(benchmark.rounds);
        case "collector" -> CollectorBench.measure(benchmark.rounds);
        case "answers" -> AnswersBench.measure();
        case "release" -> ReleaseBench.measure(benchmark.rounds);
        case "pipe" -> benchmark.pipe();
        case "limits" -> LimitsBench.measure();
        case "soak" -> SoakBench.measure();
        case "soak-hastened" -> SoakBench.measureHastened();
        case "live" -> benchmark.live();
        case "dashboard" -> benchmark.dashboard();
        default -> throw new IllegalArgumentException(section + " is not one of " + SECTIONS);
      }
    }
  }

  @SuppressWarnings("AnnotateFormatMethod")
  static void report(String measure, String format, Object... figures) {
    System.out.println("| " + measure + " | " + String.format(Locale.ROOT, format, figures) + " |");
  }

  static void requireWhole(JsonNode summary, long messages) {
    if (!summary.get("status").asText().equals("complete")
        || summary.get("messages").asLong() != messages) {
      throw new IllegalStateException("expected " + messages + " messages, but got " + summary);
    }
  }

  private void analyze() throws IOException, InterruptedException {
    List<Timing> medians =
        inTurn(
            round -> Timing.of("pj_dump", "-o", "-q", HALO),
            round -> analysis(HALO, HALO_MESSAGES),
            round -> analysis(HALO, HALO_MESSAGES, PLATFORM),
            round -> Timing.echogram("analyze", Fixtures.sample("halo.trace"), "--out", "results"),
            round -> Timing.of("awk", "-f", Fixtures.ROOT.resolve("bench/join.awk"), HALO),
            round -> analysis(Path.of("halo-job"), HALO_MESSAGES),
            round ->
                Timing.of(
                    "taskset", "-c", 0, Echogram.LAUNCHER, "analyze", HALO, "--out", "results"));
    Timing peer = medians.get(0);
    cold = medians.get(1);
    report("`pj_dump -o -q`", "%s", peer);
    report(
        "`analyze` from cold", "%s: **%.2f times** as fast", cold, peer.seconds() / cold.seconds());
    report(
        "the same with the platform",
        "%s: %+.0f%%",
        medians.get(2),
        100 * (medians.get(2).seconds() / cold.seconds() - 1));
    report("`analyze` of a small sample", "%s", medians.get(3));
    report(
        "`analyze` of the same program's collector folder",
        "%s: **%.2f times** the time",
        medians.get(5),
        medians.get(5).seconds() / cold.seconds());
    report(
        "`analyze` on one core",
        "%s: %.2f times the time",
        medians.get(6),
        medians.get(6).seconds() / cold.seconds());
    report("floor: a join in awk", "%s", medians.get(4));
  }

  private void ingest() throws Exception {

    try (BenchServer server = new BenchServer()) {
      Timing first = server.ingest(HALO, "first", HALO_MESSAGES);
      report(
          "disk for the 998,400 messages",
          "events %.0f MB, messages %.0f MB, windows %.0f MB, changelog %.0f MB, state stores %.0f MB",
          server.diskMegabytes(".events"),
          server.diskMegabytes(".messages"),
          server.diskMegabytes(".windows"),
          server.diskMegabytes("changelog"),
          server.diskMegabytes("rocksdb"));
      List<Double> spent = new ArrayList<>();
      List<Timing> medians =
          inTurn(
              round -> Timing.of("pj_dump", "-o", "-q", HALO),
              round -> {
                double before = server.cpuSeconds();
                Timing timing = server.ingest(HALO, "run-" + round, HALO_MESSAGES);
                spent.add(server.cpuSeconds() - before);
                return timing;
              });
      Timing peer = medians.get(0);
      Timing warm = medians.get(1);
      report("`pj_dump -o -q`", "%s", peer);
      report(
          "`ingest --wait`, a server's first",
          "%s: %.2f times as fast as `pj_dump`",
          first,
          peer.seconds() / first.seconds());
      report(
          "`ingest --wait` after that",
          "%s: **%.2f times** as fast",
          warm,
          peer.seconds() / warm.seconds());
      report(
          "the server meanwhile",
          "CPU %.1f s for each, %.0f MB",
          Timing.percentile(spent, 50),
          server.peakMegabytes());
      queries(server);
      KafkaFloor floor = new KafkaFloor();
      List<Double> moves = new ArrayList<>();
      for (int round = 0; round < rounds; round++) {
        moves.add(floor.seconds(server.kafka, "floor-" + round));
      }
      report("floor: Kafka moving the same batches", "%.1f s", Timing.percentile(moves, 50));
    }
  }

  private void queries(BenchServer server) throws InterruptedException {
    Map<String, List<Double>> times = new LinkedHashMap<>();
    for (String query : List.of("links", "windows?sender=rank-0&receiver=rank-1", "throughput")) {
      times.put(query, new ArrayList<>());
      for (int warming = 0; warming < 20; warming++) {
        server.api.text(Api.run("first") + "/" + query);
      }
    }
    for (int round = 0; round < rounds; round++) {
      String run = "queried-" + round;
      try (Echogram ingest =
          Echogram.start(
              Path.of("."),
              "ingest",
              HALO,
              "--run",
              run,
              "--bootstrap-servers",
              server.kafka,
              "--wait")) {
        Echogram.await("the run", () -> server.api.send("GET", Api.run(run)).statusCode() == 200);
        while (ingest.process().isAlive()) {
          times.forEach((query, all) -> all.add(server.millis(Api.run(run) + "/" + query)));
          Thread.sleep(30);
        }
      }
    }
    times.forEach(
        (query, all) ->
            report(
                "`" + query + "` during an ingest",
                "median %.0f ms, 99th percentile **%.0f ms**, of %d",
                Timing.percentile(all, 50),
                Timing.percentile(all, 99),
                all.size()));
    report("all of `windows`, afterwards", "%.0f ms", server.millis(Api.run("first") + "/windows"));
  }

  private void scale() throws IOException, InterruptedException {
    Path tenfold = Traces.tenfold();
    Path allToAll = Traces.allToAll();
    cold = cold != null ? cold : inTurn(round -> analysis(HALO, HALO_MESSAGES)).get(0);
    List<Timing> medians =
        inTurn(
            round -> analysis(tenfold, 10 * HALO_MESSAGES),
            round -> analysis(allToAll, (long) Traces.MANY_RANKS * Traces.MANY_RANKS));
    reportScale("ten times the messages", medians.get(0));
    reportScale("1,024 ranks, all to all", medians.get(1));
  }

  private void pipe() throws Exception {
    cold = cold != null ? cold : inTurn(round -> analysis(HALO, HALO_MESSAGES)).get(0);
    Path pipe = Path.of("hundredfold.pipe");
    Files.deleteIfExists(pipe);
    Fixtures.run(Path.of("."), "mkfifo", pipe.toString());
    FutureTask<Timing> reading = new FutureTask<>(() -> analysis(pipe, 100 * HALO_MESSAGES));
    new Thread(reading).start();
    try (Writer out = Files.newBufferedWriter(pipe)) {
      Traces.repeat(100, out);
    }
    reportScale("100 times the messages, through a pipe", reading.get());
  }

  private void reportScale(String name, Timing large) {
    report(
        "`analyze`: " + name,
        "%s: %.1f times the time and **%.2f times** the memory",
        large,
        large.seconds() / cold.seconds(),
        large.megabytes() / cold.megabytes());
  }

  private void otf2() throws IOException, InterruptedException {
    try (BenchServer server = new BenchServer()) {
      server.ingest(Path.of("otf2-5"), "first", 5 * OTF2_MESSAGES);
      for (int millions : new int[] {5, 20}) {
        Path archive = Path.of("otf2-" + millions);
        List<Timing> medians =
            inTurn(
                round -> Timing.of("otf2-print", archive.resolve("traces.otf2")),
                round -> server.ingest(archive, archive + "-" + round, millions * OTF2_MESSAGES),
                round -> analysis(archive, millions * OTF2_MESSAGES));
        report("`otf2-print` of " + millions + " million events", "%s", medians.get(0));
        report(
            "`ingest --wait` of the same",
            "%s, the server %.0f MB: **%.2f times** as fast",
            medians.get(1),
            server.peakMegabytes(),
            medians.get(0).seconds() / medians.get(1).seconds());
        report(
            "`analyze` of the same",
            "%s: **%.2f times** as fast",
            medians.get(2),
            medians.get(0).seconds() / medians.get(2).seconds());
      }
    }
  }

  private void live() throws IOException, InterruptedException {
    try (BenchServer server = new BenchServer()) {
      LiveBench.delay(server);
    }
    LiveBench.overhead(rounds);
  }

  private void dashboard() throws IOException, InterruptedException {
    try (BenchServer server = new BenchServer()) {
      server.ingest(HALO, "halo", HALO_MESSAGES, PLATFORM);
      server.ingest(Traces.allToAll(), "all-to-all", (long) Traces.MANY_RANKS * Traces.MANY_RANKS);
      DashboardBench.measure(server.api, List.of("halo", "all-to-all"), rounds);
    }
  }

  /** The median of each. */
  @SafeVarargs
  private List<Timing> inTurn(Rounds.Trial<Timing>... trials)
      throws IOException, InterruptedException {
    List<Rounds.Trial<Timing>> all = new ArrayList<>();
    for (Rounds.Trial<Timing> trial : trials) {
      all.add(trial);
    }
    return new Rounds<>(rounds, all).results().stream().map(Timing::median).toList();
  }

  static Timing analysis(Path trace, long messages, String... options)
      throws IOException, InterruptedException {
    List<Object> arguments = new ArrayList<>(List.of("analyze", trace, "--out", "results"));
    arguments.addAll(List.of(options));
    Timing timing = Timing.echogram(arguments.toArray());
    requireWhole(new ObjectMapper().readTree(Path.of("results/summary.json").toFile()), messages);
    return timing;
  }
}
