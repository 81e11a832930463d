package io.echogram.cli;

import static io.echogram.testsupport.Fixtures.sample;
import static org.assertj.core.api.Assertions.assertThat;

import io.echogram.testsupport.Fixtures;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The export command as users run it. */
class ExportIT {
  @TempDir Path folder;

  @Test
  void aTraceAndItsRunOnAServerGiveTheSameFile() throws IOException {
    Path trace = sample("late_sender.trace").toAbsolutePath();
    SharedServer server = SharedServer.get();
    server.load("exported", trace);

    Echogram.run(0, folder, "export", trace, "--format", "pj_dump", "--out", "rows.csv");
    Echogram remote =
        Echogram.run(
            0,
            folder,
            "export",
            "exported",
            "--server",
            server.api().url(),
            "--format",
            "pj_dump",
            "--out",
            "-");

    assertThat(remote.out()).isEqualTo(Files.readString(folder.resolve("rows.csv")));
    assertThat(remote.out().lines().filter(line -> line.startsWith("Link, ")))
        .hasSize(
            (int)
                Files.readAllLines(trace).stream().filter(line -> line.startsWith("16 ")).count());
  }

  @Test
  void aFileThatCannotBeFinishedIsNotLeft() throws IOException, InterruptedException {
    String export = "'%s' export '%s' --format perfetto --out halo.json";
    String limited = "ulimit -f 200; " + export + " 2>&1; echo status $?";

    String said =
        Fixtures.run(
            folder,
            "bash",
            "-c",
            limited.formatted(Echogram.LAUNCHER, sample("halo.trace").toAbsolutePath()));

    assertThat(said).contains("cannot write halo.json", "status 3");
    assertThat(folder.resolve("halo.json")).doesNotExist();
  }

  @ParameterizedTest
  @CsvSource({
    "otf, out.json, 'is not one of perfetto, pj_dump'",
    "perfetto, missing/out.json, is not a file that can be written",
    "perfetto, ./run.trace, is the trace itself"
  })
  void aWrongFormatOrFileIsRefusedBeforeAnyWork(String format, String out, String cause)
      throws IOException {
    Path trace = Files.copy(sample("late_sender.trace"), folder.resolve("run.trace"));

    assertThat(
            Echogram.run(2, folder, "export", "run.trace", "--format", format, "--out", out).err())
        .contains(cause);
    assertThat(trace).hasSameBinaryContentAs(sample("late_sender.trace"));
  }
}
