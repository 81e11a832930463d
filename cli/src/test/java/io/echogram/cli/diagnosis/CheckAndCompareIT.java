package io.echogram.cli.diagnosis;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.echogram.cli.Api;
import io.echogram.cli.Csv;
import io.echogram.cli.Echogram;
import io.echogram.cli.SharedServer;
import io.echogram.testsupport.Fixtures;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CheckAndCompareIT {
  @TempDir Path folder;

  private static Path sample(String name) {
    return Fixtures.sample(name).toAbsolutePath();
  }

  @Test
  void checkFailsOnADeadlock() {
    Echogram check =
        Echogram.run(
            1, folder, "check", sample("deadlock.trace"), "--out", "out", "--correct-clocks");
    assertThat(check.out()).contains("error: deadlock", "deadlock: 1 error");
    assertThat(check.err()).contains("left as they are");
    assertThat(Csv.read(folder.resolve("out/findings.csv")).get(0))
        .containsEntry("kind", "deadlock");
  }

  @Test
  void aSlowerRunFailsTheComparison() {
    SharedServer server = SharedServer.get();
    server.load("quick", sample("halo.trace"));
    server.load("slow", sample("late_sender.trace"));
    String url = server.api().url();
    assertThat(
            Echogram.run(
                    1,
                    folder,
                    "compare",
                    "quick",
                    "slow",
                    "--server",
                    url,
                    "--fail-if-slower",
                    "5%")
                .out())
        .contains("run time", "rank-1 late_sender", "B is more than 5% slower");
    Echogram.run(0, folder, "compare", "slow", "quick", "--server", url, "--fail-if-slower", "5%");
    List<Map<String, String>> rows =
        Csv.parse(server.api().text(Api.run("quick") + "/compare/slow?format=csv"));
    Map<String, String> top =
        rows.stream().filter(row -> "waits".equals(row.get("section"))).findFirst().orElseThrow();
    assertThat(top).containsEntry("name", "rank-1 late_sender");
    assertThat(Double.parseDouble(top.get("b"))).isCloseTo(0.75, within(0.001));

    server.load("gaps", sample("mixed.trace"));
    assertThat(Echogram.run(0, folder, "compare", "gaps", "slow", "--server", url).out())
        .contains("Some waits of gaps are not known", "echogram watch");
  }
}
