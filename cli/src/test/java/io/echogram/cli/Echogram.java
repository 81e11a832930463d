package io.echogram.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.echogram.testsupport.Fixtures;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The packaged command in a process of its own, as users run it. For tests named *IT. */
public final class Echogram implements AutoCloseable {
  public static final Path LAUNCHER =
      Fixtures.ROOT.resolve("cli/target/dist/echogram/bin/echogram");

  /** Only there to end a hang: no test is about time. */
  private static final Duration PATIENCE = Duration.ofMinutes(3);

  private final Process process;
  private final Path out;
  private final Path err;

  private Echogram(Path launcher, Path folder, Map<String, String> environment, Object... arguments)
      throws IOException {
    List<String> command = new ArrayList<>(List.of(launcher.toString()));
    for (Object argument : arguments) {
      command.add(argument.toString());
    }
    out = Files.createTempFile("test-", ".out");
    err = Files.createTempFile("test-", ".err");
    out.toFile().deleteOnExit();
    err.toFile().deleteOnExit();
    ProcessBuilder builder = new ProcessBuilder(command).directory(folder.toFile());
    // A server that is killed leaves its token there, which is not for the developer's home.
    builder
        .environment()
        .put(
            "XDG_STATE_HOME",
            Fixtures.ROOT.resolve("cli/target/state").toAbsolutePath().toString());
    builder.environment().putAll(environment);
    process = builder.redirectOutput(out.toFile()).redirectError(err.toFile()).start();
  }

  public static Echogram start(Path folder, Object... arguments) {
    return startWith(Map.of(), folder, arguments);
  }

  public static Echogram startWith(
      Map<String, String> environment, Path folder, Object... arguments) {
    return startOf(LAUNCHER, environment, folder, arguments);
  }

  /** Starts that of any release. */
  public static Echogram startOf(
      Path launcher, Map<String, String> environment, Path folder, Object... arguments) {
    try {
      return new Echogram(launcher, folder, environment, arguments);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Runs a command to its end, which must have this exit status. */
  public static Echogram run(int status, Path folder, Object... arguments) {
    Echogram command = start(folder, arguments);
    assertThat(command.awaitExit())
        .as("exit status, after: %s%s", command.out(), command.err())
        .isEqualTo(status);
    return command;
  }

  public static void await(String what, BooleanSupplier condition) {
    await(() -> what, condition);
  }

  /** The same, for what can be described only when it has failed to come. */
  public static void await(Supplier<String> what, BooleanSupplier condition) {
    long deadline = System.nanoTime() + PATIENCE.toNanos();
    while (!condition.getAsBoolean()) {
      if (System.nanoTime() - deadline > 0) {
        throw new AssertionError("waited in vain for: " + what.get());
      }
      LockSupport.parkNanos(50_000_000);
    }
  }

  public Process process() {
    return process;
  }

  public String out() {
    return read(out);
  }

  public String err() {
    return read(err);
  }

  /** Waits until either output has a match, and gives it. */
  public String awaitOutput(String regex) {
    Pattern pattern = Pattern.compile(regex);
    await(regex, () -> !process.isAlive() || pattern.matcher(out() + err()).find());
    Matcher match = pattern.matcher(out() + err());
    assertThat(match.find()).as("'%s' in: %s%s", regex, out(), err()).isTrue();
    return match.group();
  }

  public Api awaitApi() {
    return new Api(awaitOutput("http://[\\d.]+:\\d+(?=\\D)"));
  }

  public int awaitExit() {
    await("the end of the command", () -> !process.isAlive());
    return process.exitValue();
  }

  public void kill() {
    process.destroyForcibly();
    awaitExit();
  }

  @Override
  public void close() {
    List<ProcessHandle> children = process.descendants().toList();
    process.destroyForcibly().onExit().orTimeout(1, TimeUnit.MINUTES).join();
    children.forEach(ProcessHandle::destroyForcibly);
  }

  private static String read(Path file) {
    try {
      return new String(Files.readAllBytes(file), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
