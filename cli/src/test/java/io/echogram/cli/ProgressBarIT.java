package io.echogram.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.echogram.ingest.record.RunOptions;
import io.echogram.testsupport.Fixtures;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The trace is a little more than one batch, since a shorter one gets no bar. */
class ProgressBarIT {
  @TempDir Path folder;

  private String ingest(String run) throws Exception {
    Files.createSymbolicLink(folder.resolve("echogram"), Echogram.LAUNCHER);
    Random random = new Random(1);
    MadeTrace.random(random, RunOptions.BATCH_ROWS * 6 / 10, 1_000_000)
        .write(folder.resolve("long.trace"), random);
    return "./echogram ingest long.trace --run %s --bootstrap-servers %s"
        .formatted(run, SharedServer.get().kafka());
  }

  @Test
  void aTerminalSeesABarThatIsWipedAtTheEnd() throws Exception {
    Fixtures.requireTool("script");

    String screen = Fixtures.run(folder, "script", "-qec", ingest("shown"), "/dev/null");

    List<Integer> percents =
        Pattern.compile("\rReading shown +(\\d+)%")
            .matcher(screen)
            .results()
            .map(match -> Integer.valueOf(match.group(1)))
            .toList();
    assertThat(percents).as(screen).isSorted().anyMatch(percent -> percent > 0);
    assertThat(screen)
        .as("wiped before the result")
        .containsPattern("\r {79}\\s+The run 'shown' got");
  }

  @Test
  void aPipeGetsOnlyTheResult() throws Exception {
    assertThat(Fixtures.run(folder, "sh", "-c", ingest("unshown") + " 2>&1"))
        .matches("The run 'unshown' got [\\d,]+ events\\.\n");
  }
}
