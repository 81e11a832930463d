package io.echogram.ingest.preload;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;

/** Runs a short-lived helper program. */
public final class Tool {
  private static final int PATIENCE_SECONDS = 120;

  private Tool() {}

  /**
   * All that the program printed. If it fails, the exception quotes its first error. If it takes
   * too long, that is an InterruptedIOException.
   */
  public static String run(List<String> command, Map<String, String> environment)
      throws IOException {
    return run(command, environment, Path.of("").toAbsolutePath());
  }

  static String run(List<String> command, Map<String, String> environment, Path folder)
      throws IOException {
    Path log = Files.createTempFile("echogram", ".log");
    try {
      ProcessBuilder builder =
          new ProcessBuilder(command).redirectErrorStream(true).redirectOutput(log.toFile());
      builder.directory(folder.toFile()).environment().putAll(environment);
      int status =
          await(builder.start(), command.get(0).equals("env") ? "the compiler" : command.get(0));
      String output = new String(Files.readAllBytes(log), UTF_8).strip();
      if (status != 0) {
        String cause =
            output
                .lines()
                .filter(line -> line.contains("error") || line.contains("undefined"))
                .findFirst()
                .or(() -> output.lines().findFirst())
                .orElse("exit status " + status);
        throw new IOException(
            command.get(0).matches("env|sh") ? cause : command.get(0) + " failed: " + cause);
      }
      return output;
    } finally {
      Files.deleteIfExists(log);
    }
  }

  private static int await(Process process, String name) throws IOException {
    try {
      process.getOutputStream().close();
      if (!process.waitFor(PATIENCE_SECONDS, TimeUnit.SECONDS)) {
        throw new InterruptedIOException(name + " did not finish in " + PATIENCE_SECONDS + " s");
      }
      return process.exitValue();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new IOException("interrupted while " + name + " ran", e);
    } finally {
      if (process.isAlive()) {
        new ProcessTree(List.of(process.toHandle())).kill();
      }
    }
  }
}
