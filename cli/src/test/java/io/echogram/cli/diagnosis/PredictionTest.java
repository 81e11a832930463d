package io.echogram.cli.diagnosis;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import io.echogram.analysis.check.Findings;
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
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.assertj.core.data.Percentage;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Predictions against simulations in which the change is really made. The errors go to
 * target/prediction.txt.
 */
@Needs("smpirun")
class PredictionTest {
  private static final int RANKS = 8;
  private static final String NETWORK =
      "bw=\"1.25GBps\" lat=\"5us\" bb_bw=\"40GBps\" bb_lat=\"1us\"";
  private static final List<String> ERRORS = new ArrayList<>();

  @TempDir static Path folder;
  private final Replay replay = new Replay();

  @BeforeAll
  static void compile() throws Exception {
    Smpi.install(folder, Simulations.source("shapes.c"), "-g", "-I" + Jobs.INCLUDE);
  }

  @AfterAll
  static void keepErrors() throws IOException {
    Files.write(Fixtures.ROOT.resolve("cli/target/prediction.txt"), ERRORS);
  }

  @AfterEach
  void close() {
    replay.close();
  }

  /** A route has two of the hosts' links and the backbone, which is never full. */
  private RunView simulate(String shape, String change, double latencyUs, double gigabytes)
      throws Exception {
    List<String> command = Simulations.smpirun(folder, RANKS, "shapes", shape, change);
    Path platform = folder.resolve("cluster.xml");
    Files.writeString(
        platform,
        Files.readString(platform)
            .replace(
                NETWORK,
                "bw=\"%sGBps\" lat=\"%sus\" bb_bw=\"%sGBps\" bb_lat=\"0us\""
                    .formatted(gigabytes, latencyUs / 2, 100 * gigabytes)));
    return replay.load(Simulations.watch(folder, command).trace());
  }

  private RunView simulate(String shape, String change) throws Exception {
    return simulate(shape, change, 10, 1.25);
  }

  private static double error(RunView run, RunView truth, String... change) {
    return 100
        * (Replay.rows(run, "prediction", change).get(2).number("duration_s")
                / Summary.of(truth).durationS()
            - 1);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"halo", "pipeline", "workers", "collectives", "large", "overlap", "contended"})
  void aPredictionIsWhatARerunTakes(String shape) throws Exception {
    RunView run = simulate(shape, "none");
    Map<String, Double> errors = new LinkedHashMap<>();
    errors.put("none", error(run, run));
    errors.put("ideal", error(run, simulate(shape, "none", 0, 1e6), "ideal_network=true"));
    errors.put(
        "slower", error(run, simulate(shape, "none", 40, 0.5), "latency=40us", "bandwidth=4Gb/s"));
    errors.put(
        "faster", error(run, simulate(shape, "none", 1, 5), "latency=1us", "bandwidth=5GB/s"));
    errors.put("function", error(run, simulate(shape, "solve"), "speedup=solve=2"));
    errors.put("rank", error(run, simulate(shape, "rank"), "speedup=rank-2=2"));
    errors.put("balanced", error(run, simulate(shape, "even"), "balanced=true"));
    errors.put(
        "combined",
        error(
            run,
            simulate(shape, "solve", 1, 5),
            "speedup=solve=2",
            "latency=1us",
            "bandwidth=5GB/s"));
    ERRORS.add(
        shape
            + errors.entrySet().stream()
                .map(each -> " %s %+.1f%%".formatted(each.getKey(), each.getValue()))
                .collect(Collectors.joining()));
    assertThat(errors)
        .allSatisfy(
            (change, error) ->
                assertThat(error)
                    .as(change)
                    .isCloseTo(0, within(change.matches("none|ideal") ? 2.0 : 5.0)));
  }

  @Test
  void aDelayThatSpreadsIsLaidToItsRootAndItsGainIsReal() throws Exception {
    RunView run = simulate("halo", "none");
    List<Row> causes = Replay.rows(run, "causes");
    long waits = Replay.rows(run, "waits").stream().mapToLong(row -> row.nanos("wait_s")).sum();
    assertThat(causes.stream().mapToLong(row -> row.nanos("caused_s")).sum()).isEqualTo(waits);
    // "update" is longer and comes last, but is the same on all ranks.
    assertThat(causes.get(0).text("rank") + " " + causes.get(0).text("function"))
        .isEqualTo("rank-2 solve");
    assertThat(causes.get(0).nanos("caused_s"))
        .isGreaterThan(waits * 9 / 10)
        .isGreaterThan(2 * causes.get(0).nanos("direct_s"));
    assertThat(Findings.of(run).get(0).message()).startsWith("rank-2 in solve");

    Row fix = Replay.rows(run, "fixes").get(0);
    assertThat(fix.text("rank") + " " + fix.text("function")).isEqualTo("rank-2 solve");
    assertThat(fix.number("gain_s"))
        .isCloseTo(
            Summary.of(run).durationS() - Summary.of(simulate("halo", "even")).durationS(),
            Percentage.withPercentage(10));
  }

  @Test
  void communicationSplitsAsAnIdealRerunSays() throws Exception {
    RunView run = simulate("pipeline", "none");
    RunView ideal = simulate("pipeline", "none", 0, 1e6);
    Row split = Replay.rows(run, "efficiency", "by=run").get(0);
    assertThat(split.number("transfer_efficiency"))
        .isCloseTo(Summary.of(ideal).durationS() / Summary.of(run).durationS(), within(0.01));
    // On an ideal network, all that is lost to communication is lost to serialisation.
    assertThat(split.number("serialisation_efficiency"))
        .isCloseTo(
            Replay.rows(ideal, "efficiency", "by=run").get(0).number("communication_efficiency"),
            within(0.01));
  }

  @Test
  void whatCannotBeReplayedIsRefusedWithTheReason() throws Exception {
    RunView stuck = replay.load(Fixtures.sample("deadlock.trace"));
    assertThatThrownBy(() -> Replay.rows(stuck, "prediction", "ideal_network=true"))
        .hasMessageContaining("stops before the program's end");
    assertThat(Replay.lines(stuck, "fixes", "gain_s", "note"))
        .singleElement()
        .asString()
        .startsWith(",The run cannot be replayed");
    RunView run = simulate("halo", "none");
    assertThatThrownBy(() -> Replay.rows(run, "prediction", "speedup=shift=2"))
        .hasMessageContaining("neither sampled nor timed");
    assertThatThrownBy(() -> Replay.rows(run, "prediction", "bandwidth=10GB"))
        .hasMessageContaining("not a bandwidth");
  }
}
