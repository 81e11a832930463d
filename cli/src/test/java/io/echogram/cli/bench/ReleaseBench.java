package io.echogram.cli.bench;

import io.echogram.testsupport.Fixtures;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Times today's commands beside those of an earlier release, each with a server of its own. */
final class ReleaseBench {
  private ReleaseBench() {}

  static void measure(int rounds) throws IOException, InterruptedException {
    Path release =
        Path.of(
            Objects.requireNonNull(
                System.getenv("RELEASE"), "set RELEASE to a release's bin/echogram"));
    analyze(rounds, release, Fixtures.sample("halo.trace"), "a small sample");
    analyze(rounds, release, Traces.HALO, "the 998,400 messages");
    for (Map.Entry<String, Shape> each : ShapesBench.programs().entrySet()) {
      analyze(
          rounds, release, ShapeFiles.jsonLines(each.getValue()), "JSON lines of " + each.getKey());
    }
    for (String job : List.of("halo-job", "halo-job-release")) {
      compare(
          "`analyze` of " + job + ", beside the release's of its own recording",
          rounds,
          round -> Benchmark.analysis(Path.of(job), Traces.HALO_MESSAGES),
          round -> Timing.of(release, "analyze", "halo-job-release", "--out", "release-results"));
    }
    try (BenchServer now = new BenchServer();
        BenchServer before = new BenchServer(release, "release-data")) {
      ingest(rounds, now, before, Traces.HALO, Traces.HALO_MESSAGES);
      ingest(rounds, now, before, Path.of("otf2-5"), 5 * Benchmark.OTF2_MESSAGES);
      ingest(rounds, now, before, Path.of("otf2-20"), 20 * Benchmark.OTF2_MESSAGES);
    }
  }

  private static void analyze(int rounds, Path release, Path trace, String name)
      throws IOException, InterruptedException {
    compare(
        "`analyze` of " + name,
        rounds,
        round -> Timing.echogram("analyze", trace, "--out", "results"),
        round -> Timing.of(release, "analyze", trace, "--out", "release-results"));
  }

  private static void ingest(
      int rounds, BenchServer now, BenchServer before, Path trace, long messages)
      throws IOException, InterruptedException {
    now.ingest(trace, trace + "-first", messages);
    before.ingest(trace, trace + "-first", messages);
    compare(
        "`ingest --wait` of " + trace,
        rounds,
        round -> now.ingest(trace, trace + "-" + round, messages),
        round -> before.ingest(trace, trace + "-" + round, messages));
  }

  private static void compare(
      String measure, int rounds, Rounds.Trial<Timing> now, Rounds.Trial<Timing> before)
      throws IOException, InterruptedException {
    Rounds<Timing> timings = new Rounds<>(rounds, List.of(now, before));
    Benchmark.report(
        measure,
        "%s against the release's %s: %s the time, %s the CPU",
        Timing.median(timings.results().get(0)),
        Timing.median(timings.results().get(1)),
        timings.ratio(0, 1, Timing::seconds),
        timings.ratio(0, 1, Timing::cpu));
  }
}
