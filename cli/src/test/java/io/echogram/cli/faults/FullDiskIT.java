package io.echogram.cli.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.echogram.cli.Echogram;
import io.echogram.cli.broker.Ports;
import io.echogram.testsupport.Fixtures;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A small tmpfs fills up. */
class FullDiskIT {
  @TempDir static Path folder;

  private static Workload workload;
  private Path disk;
  private boolean mounted;

  @BeforeAll
  static void makeTrace() throws IOException {
    workload = Workload.make(folder, 4, 1000);
  }

  @BeforeEach
  void mount() throws Exception {
    Fixtures.requireTool("mount");
    disk = Files.createTempDirectory(folder, "disk");
    mounted =
        new ProcessBuilder("mount", "-t", "tmpfs", "-o", "size=64m", "tmpfs", disk.toString())
                .start()
                .waitFor()
            == 0;
    assumeTrue(mounted, "needs the right to mount a tmpfs");
  }

  @AfterEach
  void unmount() throws Exception {
    if (mounted) {
      Fixtures.run(folder, "umount", disk.toString());
    }
  }

  @Test
  void serveSaysSoAndItsRunsAreWholeOnceThereIsRoom() throws Exception {
    int port = Ports.free();
    try (Instance server = new Instance(folder, "--kafka-port", port, "--data-dir", disk)) {
      server.awaitReady();
      Instance.succeed(ingest(port, "stored", "--wait"));
      try (Echogram unused = ingest(port, "cut", "--speed=0.1")) {
        server.awaitProgress("cut");
        // At a stroke, so that writes really fail before the server sees it coming.
        resize(disk.toFile().getTotalSpace() - disk.toFile().getFreeSpace());
        assertOneLineAboutTheDisk(server.process());
      }

      resize(64 << 20);
      server.start();
      workload.assertWhole(server, "stored");
      Instance.succeed(ingest(port, "cut", "--wait"));
      workload.assertWhole(server, "cut");
    }
  }

  @Test
  void analyzeSaysSoAndLeavesNothingBehind() throws Exception {
    Path large = Workload.write(folder.resolve("large.trace"), 5, 20_000);
    resize(28 << 20);
    try (Echogram analyze = Instance.launch(disk, "analyze", large, "--out", folder.resolve("o"))) {
      assertOneLineAboutTheDisk(analyze);
    }
    assertThat(disk).isEmptyDirectory();
  }

  private void assertOneLineAboutTheDisk(Echogram command) {
    assertThat(command.awaitExit()).as(command.err()).isEqualTo(3);
    assertThat(command.err())
        .hasLineCount(1)
        .containsIgnoringCase("no space left")
        .contains(disk.toString(), "make room");
  }

  /** It may have grown since it was measured, and cannot be made smaller than it is. */
  private void resize(long bytes) throws Exception {
    for (long size = bytes; ; size += 16_384) {
      assertThat(size).isLessThan(bytes + (4 << 20));
      String option = "remount,size=" + size;
      if (new ProcessBuilder("mount", "-o", option, disk.toString()).start().waitFor() == 0) {
        return;
      }
    }
  }

  private static Echogram ingest(int port, String run, String option) {
    String servers = "--bootstrap-servers=127.0.0.1:" + port;
    return Instance.launch(folder, "ingest", workload.trace(), "--run=" + run, servers, option);
  }
}
