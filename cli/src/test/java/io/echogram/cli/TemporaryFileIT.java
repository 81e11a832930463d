package io.echogram.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What a one-shot command holds while it runs, and what it leaves. */
class TemporaryFileIT {
  @TempDir Path folder;
  @TempDir Path temporary;

  @Test
  void anAnalysisOpensNoPortAndLeavesNothingWhenKilled() throws IOException {
    byte[] trace = Files.readAllBytes(RingTrace.write(folder.resolve("ring.trace"), 8, 2000));
    try (Echogram analyze = Echogram.startWith(environment(), folder, "analyze", "-")) {
      // A pipe holds far less, so the command is in the middle of the trace when this returns.
      OutputStream in = analyze.process().getOutputStream();
      in.write(trace, 0, trace.length / 2);
      in.flush();

      Map<String, Path> open = openFiles(analyze.process().pid());
      Path pages =
          open.get(
              open.keySet().stream()
                  .filter(target -> target.startsWith(temporary.toString()))
                  .findFirst()
                  .orElseThrow());
      assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(pages)))
          .isEqualTo("rw-------");
      for (String table : new String[] {"/proc/net/tcp", "/proc/net/tcp6"}) {
        if (Files.exists(Path.of(table))) {
          assertThat(Files.readAllLines(Path.of(table)))
              .map(line -> "socket:[" + line.strip().split(" +")[9] + "]")
              .doesNotContainAnyElementsOf(open.keySet());
        }
      }
      analyze.kill();
    }
    assertThat(temporary).isEmptyDirectory();
  }

  /** A limit on the size of files makes writes fail as a full disk does, and needs no rights. */
  @Test
  void aWriteThatFailsGivesOneLine() throws IOException {
    RingTrace.write(folder.resolve("ring.trace"), 64, 4000);
    String script = "ulimit -f 1000 && exec \"$0\" analyze ring.trace --out results";

    try (Echogram analyze =
        Echogram.startOf(Path.of("bash"), environment(), folder, "-c", script, Echogram.LAUNCHER)) {
      assertThat(analyze.awaitExit()).as(analyze.err()).isEqualTo(3);
      assertThat(analyze.err())
          .hasLineCount(1)
          .contains(temporary.toString(), "File too large", "make room");
    }
    assertThat(folder.resolve("results")).doesNotExist();
  }

  private Map<String, String> environment() {
    return Map.of("ECHOGRAM_JAVA_OPTS", "-Djava.io.tmpdir=" + temporary);
  }

  /** A process's descriptors, by what they point to. */
  private static Map<String, Path> openFiles(long pid) throws IOException {
    Map<String, Path> open = new HashMap<>();
    for (File descriptor : new File("/proc/" + pid + "/fd").listFiles()) {
      try {
        open.put(Files.readSymbolicLink(descriptor.toPath()).toString(), descriptor.toPath());
      } catch (NoSuchFileException closedMeanwhile) {
        // Java opens its own files now and then.
      }
    }
    return open;
  }
}
