package io.echogram.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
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
  }

  @ParameterizedTest
  @CsvSource({
    "analyze|small one.trace, false",
    "ingest|-, true",
    "serve|small one.trace, true",
    "--verbose|serve, true",
    "analyze|serve, false",
    "watch|--|cat|small one.trace, true",
    "check|--|cat|small one.trace, false"
  })
  void oneShotCommandsGetOnlyTheQuickCompiler(String line, boolean optimises) {
    String[] words = line.split("[|]");
    Echogram launcher =
        Echogram.startWith(Map.of("JAVA_HOME", folder.toString()), folder, (Object[]) words);

    assertThat(launcher.awaitExit()).isZero();
    List<String> given = launcher.out().lines().toList();
    assertThat(given).endsWith(words);
    assertThat(given.contains("-XX:TieredStopAtLevel=1")).isNotEqualTo(optimises);
  }
}
