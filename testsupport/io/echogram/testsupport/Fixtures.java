package io.echogram.testsupport;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.abort;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.File;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Optional;

/** Where tests find traces and outside tools. A test that lacks one skips with the reason. */
public final class Fixtures {
  public static final Path ROOT = Path.of(System.getProperty("echogram.root", "..")).normalize();

  private Fixtures() {}

  /** A file of the reference corpus, which is not part of the project. */
  public static Path corpus(String name) {
    String named = System.getenv("ECHOGRAM_CORPUS");
    Path corpus = named != null ? Path.of(named) : ROOT.resolve("../shared/corpus").normalize();
    assumeTrue(Files.isDirectory(corpus), "needs the reference corpus: set ECHOGRAM_CORPUS");
    return corpus.resolve(name);
  }

  public static Path sample(String name) {
    return ROOT.resolve("sampletraces").resolve(name);
  }

  /** Where the program is. In {@code @BeforeAll}, the class must also have {@link Needs}. */
  public static Path requireTool(String name) {
    return onPath(name).orElseGet(() -> abort("needs " + name + " on the PATH"));
  }

  /** Where a program is among those that {@code .ci/run} takes from conda-forge. */
  public static Path requireInTools(String path) {
    Path tool = Path.of(System.getenv().getOrDefault("ECHOGRAM_TOOLS", ""), path);
    assumeTrue(Files.isExecutable(tool), "needs " + path + " in the folder ECHOGRAM_TOOLS");
    return tool;
  }

  static Optional<Path> onPath(String name) {
    return Arrays.stream(System.getenv("PATH").split(File.pathSeparator))
        .map(folder -> Path.of(folder, name))
        .filter(Files::isExecutable)
        .findFirst();
  }

  /** Runs a program that must succeed, and gives its standard output. */
  public static String run(Path folder, String... command)
      throws IOException, InterruptedException {
    Path errors = Files.createTempFile("echogram-test", ".err");
    try {
      Process process =
          new ProcessBuilder(command)
              .directory(folder.toFile())
              .redirectError(errors.toFile())
              .start();
      process.getOutputStream().close();
      String output = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
      int status = process.waitFor();
      String said = Files.readString(errors, StandardCharsets.ISO_8859_1);
      assertThat(status).as("%s said: %s", String.join(" ", command), said).isZero();
      return output;
    } finally {
      Files.delete(errors);
    }
  }

  /** Whether this user may give a process a disk, a clock and a network of its own. */
  public static boolean mayUnshare() throws IOException, InterruptedException {
    return onPath("unshare").isPresent()
        && new ProcessBuilder("unshare", "--mount", "--time", "--net", "true").start().waitFor()
            == 0;
  }
}
