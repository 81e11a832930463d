package io.echogram.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.echogram.testsupport.Fixtures;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The archive, unpacked as the manual says. */
class InstallingIT {
  @TempDir Path folder;
  private Path home;

  @BeforeEach
  void unpack() throws IOException, InterruptedException {
    Fixtures.requireTool("tar");
    Path place = Files.createDirectory(folder.resolve("with a blank"));
    try (Stream<Path> built = Files.list(Fixtures.ROOT.resolve("cli/target"))) {
      Path archive =
          built.filter(path -> path.toString().endsWith(".tar.gz")).findFirst().orElseThrow();
      Fixtures.run(place, "tar", "xzf", archive.toString());
    }
    home = place.resolve("echogram");
  }

  @Test
  void itRunsFromAnywhereThroughALink() throws IOException, InterruptedException {
    Path link =
        Files.createSymbolicLink(
            folder.resolve("eg"), Path.of("with a blank/echogram/bin/echogram"));

    assertThat(Fixtures.run(folder, link.toString(), "analyze", home + "/sampletraces/otf/ring"))
        .contains("ring: complete");
  }

  /** Those that the build has saved: Java 17 saves none of a jar with a blank in its path. */
  @Test
  void theSavedClassesIncludeThoseOfAServer() {
    Map<String, String> logging = Map.of("ECHOGRAM_JAVA_OPTS", "-Xlog:class+load:file=classes.log");
    Object[] serve = {"serve", "--data-dir=data", "--port=0", "--kafka-port=0"};
    try (Echogram server = Echogram.startWith(logging, folder, serve)) {
      server.awaitApi();
    }
    assertThat(folder.resolve("classes.log"))
        .content()
        .contains("KafkaRaftServer source: shared", ".KafkaStreams source: shared");
  }

  @Test
  void java25UsesItsLinkedClassesAndAnotherJavaDoesWithout() {
    String java25 =
        Fixtures.requireInTools("java25/lib/jvm/bin/java").getParent().getParent().toString();
    run("echogram-prepare", Map.of("JAVA_HOME", java25));
    Path trace = home.resolve("sampletraces/otf/ring");

    Map<String, String> logging =
        Map.of("JAVA_HOME", java25, "ECHOGRAM_JAVA_OPTS", "-Xlog:aot:file=classes.log");
    assertThat(run("echogram", logging, "analyze", trace)).contains("ring: complete");
    assertThat(folder.resolve("classes.log")).content().contains("Using AOT-linked classes: true");

    Map<String, String> own = Map.of("JAVA_HOME", System.getProperty("java.home"));
    assertThat(run("echogram", own, "analyze", trace)).contains("ring: complete");
  }

  private String run(String script, Map<String, String> environment, Object... arguments) {
    try (Echogram command =
        Echogram.startOf(home.resolve("bin").resolve(script), environment, folder, arguments)) {
      assertThat(command.awaitExit()).as(command.err()).isZero();
      assertThat(command.err()).isEmpty();
      return command.out();
    }
  }
}
