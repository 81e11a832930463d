package io.echogram.cli.bench;

import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Times {@code analyze} on other programs and formats than the benchmark's trace. */
final class ShapesBench {
  /** About 20 million events in Paje or Paraver. */
  private static final Shape LARGE = Shape.ring(64, 52_000);

  private ShapesBench() {}

  /** What is written as JSON lines, by what the report calls it. */
  static Map<String, Shape> programs() {
    Map<String, Shape> all = new LinkedHashMap<>();
    all.put("a ring of 32 ranks", Shape.ring(32, 7812));
    all.put("500 ranks, all to all", Shape.allToAll(500));
    all.put("a ring of 25,000 ranks", Shape.ring(25_000, 10));
    all.put("a master and 63 workers", Shape.masterAndWorkers(64, 125_000));
    all.put("200 ranks with random partners", Shape.randomPartners(200, 1250));
    all.put("calls that are 100 deep", Shape.deepStacks(16, 400, 100));
    return all;
  }

  static void measure(int rounds) throws IOException, InterruptedException {
    for (Map.Entry<String, Shape> each : programs().entrySet()) {
      Shape shape = each.getValue();
      alone(
          rounds, "JSON lines of " + each.getKey(), ShapeFiles.jsonLines(shape), shape.messages());
    }
    alone(rounds, "only collectives", ShapeFiles.paraver(Shape.collectives(64, 10_000)), 0);
  }

  /** One program in two formats. */
  static void measureFormats(int rounds) throws IOException, InterruptedException {
    Path paraver = ShapeFiles.paraver(LARGE);
    Path paje = ShapeFiles.paje(LARGE);
    Rounds<Timing> formats =
        new Rounds<>(
            rounds,
            List.of(
                round -> Benchmark.analysis(paraver, LARGE.messages()),
                round -> Benchmark.analysis(paje, LARGE.messages())));
    Benchmark.report(
        "`analyze` of 20 million events in Paraver, and in Paje",
        "%s, and %s: %s the CPU",
        Timing.median(formats.results().get(0)),
        Timing.median(formats.results().get(1)),
        formats.ratio(0, 1, Timing::cpu));
  }

  private static void alone(int rounds, String name, Path trace, long messages)
      throws IOException, InterruptedException {
    Rounds<Timing> timings =
        new Rounds<>(rounds, List.of(round -> Benchmark.analysis(trace, messages)));
    long events =
        new ObjectMapper()
            .readTree(Path.of("results/summary.json").toFile())
            .get("events")
            .asLong();
    Benchmark.report(
        "`analyze` of " + name,
        "%s, for %,d events",
        Timing.median(timings.results().get(0)),
        events);
  }
}
