package io.echogram.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What the launcher tells Java for each kind of work, as a stand-in for Java prints it. */
class LauncherIT {
  @TempDir static Path folder;

  @BeforeAll
  static void makeFiles() throws IOException {
    Path java = Files.createDirectory(folder.resolve("bin")).resolve("java");
    Files.writeString(java, "#!/bin/sh\nprintf '%s\\n' \"$@\"\n");
    assertThat(java.toFile().setExecutable(true)).isTrue();
    Files.writeString(folder.resolve("small one.trace"), "#");
    Files.writeString(folder.resolve("archive.otf2"), "#");
    // Random, since a file system may compress what is not.
    byte[] events = new byte[3 << 20];
    new Random(1).nextBytes(events);
    Files.write(Files.createDirectory(folder.resolve("archive")).resolve("0.evt"), events);
  }

  @ParameterizedTest
  @CsvSource({
    "analyze|small one.trace, -Xmn48m, false",
    "analyze|small one.trace|--out|archive, -Xmn48m, false",
    "analyze|archive.otf2, -Xmn128m, false",
    "analyze|-, -Xmn128m, false",
    "ingest|small one.trace, -Xmn32m, false",
    "ingest|-, -Xmn32m, true",
    "ingest|small one.trace|--follow, -Xmn32m, true",
    "serve|small one.trace, -Xmn128m, true",
    "check|--|cat|small one.trace, -Xmn128m, false"
  })
  void theHeapAndTheCompilerSuitTheWork(String line, String young, boolean optimises) {
    String[] words = line.split("[|]");
    Echogram launcher =
        Echogram.startWith(Map.of("JAVA_HOME", folder.toString()), folder, (Object[]) words);

    assertThat(launcher.awaitExit()).isZero();
    List<String> given = launcher.out().lines().toList();
    assertThat(given).contains(young).endsWith(words);
    assertThat(given.contains("-XX:TieredStopAtLevel=1")).isNotEqualTo(optimises);
  }
}
