package io.echogram.cli.diagnosis;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.echogram.analysis.run.RunView;
import io.echogram.analysis.run.Summary;
import io.echogram.cli.Replay;
import io.echogram.cli.Smpi;
import io.echogram.cli.job.Jobs;
import io.echogram.server.table.Row;
import io.echogram.testsupport.Fixtures;
import io.echogram.testsupport.Needs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Draws a program, a platform with contention and a change from a seed, and really makes the change
 * in SimGrid. ECHOGRAM_TEST_SEEDS sets how many; the results go to target/random-predictions.csv.
 */
@Needs("smpirun")
class RandomPredictionsTest {
  private static final List<String> TOPOLOGIES = List.of("backbone", "fat tree", "torus");
  private static final List<String> RESULTS =
      new ArrayList<>(
          List.of(
              "seed,topology,change,platform,rerun_s,duration_s,duration_min_s,duration_max_s"));

  @TempDir static Path folder;

  /** Links of so many GB/s, and for a backbone so many microseconds from one host to another. */
  private record Platform(String topology, int ranks, double gigabytes, double latencyUs) {
    String xml() {
      String links =
          switch (topology) {
            case "backbone" -> "bb_bw='%sGBps' bb_lat='0us'".formatted(1.5 * gigabytes);
            case "fat tree" ->
                "topology='FAT_TREE' topo_parameters='2;4,%s;1,1;1,1'".formatted(ranks / 4);
            default -> "topology='TORUS' topo_parameters='4,%s'".formatted(ranks / 4);
          };
      return """
          <?xml version='1.0'?>
          <!DOCTYPE platform SYSTEM "https://simgrid.org/simgrid.dtd">
          <platform version="4.1">
            <cluster id='c' prefix='node-' suffix='' radical='0-%s' speed='1Gf' bw='%sGBps' lat='%sus' %s/>
          </platform>
          """
          .formatted(ranks - 1, gigabytes, latencyUs / 2, links);
    }
  }

  @BeforeAll
  static void compile() throws Exception {
    Smpi.install(folder, Simulations.source("contention.c"), "-g", "-I" + Jobs.INCLUDE);
  }

  @AfterAll
  static void keepResults() throws IOException {
    Files.write(Fixtures.ROOT.resolve("cli/target/random-predictions.csv"), RESULTS);
  }

  static IntStream seeds() {
    return IntStream.range(
        0, Integer.parseInt(System.getenv().getOrDefault("ECHOGRAM_TEST_SEEDS", "24")));
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void theRerunIsNearTheFigureOrInsideTheRange(int seed) throws Exception {
    SplittableRandom random = new SplittableRandom(seed);
    Platform before =
        new Platform(
            TOPOLOGIES.get(seed % 3), 4 * random.nextInt(2, 5), 1.25, 2 * random.nextInt(1, 6));
    Platform after = before;
    double factor = new double[] {0.5, 2, 4, 10}[random.nextInt(4)];
    String made = "";
    String change;
    switch (seed / 3 % 4) {
      case 0, 1 -> {
        String name = seed / 3 % 4 == 0 ? "solve" : "rank-" + random.nextInt(before.ranks);
        made = name + " " + factor;
        change = "speedup=" + name + "=" + factor;
      }
      case 2 -> {
        made = "even";
        change = "balanced=true";
      }
      default -> {
        after =
            new Platform(
                before.topology, before.ranks, before.gigabytes * factor, before.latencyUs);
        change = "bandwidth=" + after.gigabytes + "GB/s";
      }
    }
    try (Replay replay = new Replay()) {
      double rerun = Summary.of(replay.load(simulate(after, seed + " " + made))).durationS();
      Path trace = simulate(before, "" + seed);
      Path alone =
          Files.copy(trace, Files.createTempDirectory(folder, "alone").resolve(seed + ".trace"));
      Row known = predict(replay.load(trace), change);
      Row unknown = predict(replay.load(alone), change);
      for (int at = 0; at < 2; at++) {
        Row row = at == 0 ? known : unknown;
        RESULTS.add(
            String.format(
                Locale.ROOT,
                "%s,%s,%s,%s,%.9f,%s,%s,%s",
                seed,
                before.topology,
                change,
                at == 0,
                rerun,
                row.text("duration_s"),
                row.text("duration_min_s"),
                row.text("duration_max_s")));
      }
      assertThat(known.text("note")).doesNotContain("does not explain");
      for (Row row : List.of(known, unknown)) {
        if (rerun < row.number("duration_min_s") || rerun > row.number("duration_max_s")) {
          assertThat(row.number("duration_s"))
              .as("%s: %s", change, row)
              .isCloseTo(rerun, withinPercentage(10));
        }
      }
    }
  }

  private static Row predict(RunView run, String change) {
    return Replay.rows(run, "prediction", change).get(2);
  }

  private static Path simulate(Platform platform, String arguments) throws Exception {
    List<String> command =
        Simulations.smpirun(folder, platform.ranks, "contention", (Object[]) arguments.split(" "));
    Files.writeString(folder.resolve("cluster.xml"), platform.xml());
    return Simulations.watch(folder, command).trace();
  }
}
