package io.echogram.cli;

import io.echogram.schemas.BadInputException;
import io.echogram.schemas.PrivateFiles;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.function.IntFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Where a server leaves its token for its user's own commands: a file for each port. A token thus
 * never goes to another user's server on the same machine.
 */
final class Keyring {
  private static final Pattern LOCAL =
      Pattern.compile("(?i)(?:localhost|127\\.0\\.0\\.1|0\\.0\\.0\\.0|\\[::1]):(\\d{1,5})");

  private Keyring() {}

  /** The file with the token of the API at a port. */
  static Path token(int port) {
    return file(port, ".token");
  }

  /** The file with the properties for a Kafka client of the broker at a port. */
  static Path properties(int port) {
    return file(port, ".properties");
  }

  /**
   * @param address HOST:PORT
   */
  static Optional<Path> find(String address, IntFunction<Path> file) {
    Matcher local = LOCAL.matcher(address);
    return local.matches()
        ? Optional.of(file.apply(Integer.parseInt(local.group(1)))).filter(Files::isRegularFile)
        : Optional.empty();
  }

  /**
   * Keeps a text until the result is closed.
   *
   * @param text null to remove what a killed server has left
   */
  static Closeable keep(Path file, @Nullable String text) {
    try {
      if (text == null) {
        file.toFile().delete();
      } else {
        PrivateFiles.write(file, text);
      }
    } catch (IOException e) {
      throw new BadInputException(
          "cannot keep the token in "
              + file.getParent()
              + " ("
              + e
              + "): name another folder in XDG_STATE_HOME",
          e);
    }
    return () -> file.toFile().delete();
  }

  /** Login nodes share their home folders. */
  private static Path file(int port, String ending) {
    String named = System.getenv().getOrDefault("XDG_STATE_HOME", "");
    Path state =
        named.isEmpty()
            ? Path.of(
                System.getenv().getOrDefault("HOME", System.getProperty("user.home")),
                ".local",
                "state")
            : Path.of(named);
    return state.resolve("echogram").resolve(machine() + "-" + port + ending);
  }

  private static String machine() {
    try {
      return Files.readString(Path.of("/proc/sys/kernel/hostname")).strip();
    } catch (IOException notLinux) {
      return "localhost";
    }
  }
}
