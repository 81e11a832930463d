package io.echogram.ingest.preload;

import io.echogram.schemas.BadInputException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A command line, split around one of its programs.
 *
 * @param prefix what comes before it, such as {@code env A=1 time}
 * @param file the program as found on disk
 * @param environment the program's variables, after the prefix's assignments
 * @param folder the program's working folder
 */
public record Invocation(
    List<String> prefix,
    String program,
    List<String> arguments,
    Path file,
    Map<String, String> environment,
    Path folder) {
  private static final Pattern ASSIGNMENT = Pattern.compile("([A-Za-z_]\\w*)=(.*)", Pattern.DOTALL);

  /** The first word that names an executable file which {@code wanted} accepts. */
  public static Optional<Invocation> find(
      List<String> command,
      Path start,
      Map<String, String> inherited,
      Predicate<Invocation> wanted) {
    Map<String, String> environment = new HashMap<>(inherited);
    Path folder = start;
    boolean inEnv = false;
    for (int i = 0; i < command.size(); i++) {
      String word = command.get(i);
      Matcher assignment = ASSIGNMENT.matcher(word);
      boolean hasValue = i + 1 < command.size();
      if (inEnv && assignment.matches()) {
        environment.put(assignment.group(1), assignment.group(2));
      } else if (inEnv && hasValue && (word.equals("-C") || word.equals("--chdir"))) {
        folder = folder.resolve(command.get(++i));
      } else if (inEnv && word.startsWith("--chdir=")) {
        folder = folder.resolve(word.substring("--chdir=".length()));
      } else if (inEnv && hasValue && (word.equals("-u") || word.equals("--unset"))) {
        environment.remove(command.get(++i));
      } else if (!word.startsWith("-")) {
        inEnv = word.equals("env") || word.endsWith("/env");
        Path file = executable(word, folder, environment);
        if (file == null && (i == 0 || isSmpirun(word))) {
          throw new BadInputException(word + ": command not found, or not executable");
        }
        if (file != null) {
          List<String> arguments = command.subList(i + 1, command.size());
          Invocation launch =
              new Invocation(command.subList(0, i), word, arguments, file, environment, folder);
          if (wanted.test(launch)) {
            return Optional.of(launch);
          }
        }
      }
    }
    return Optional.empty();
  }

  public static boolean isSmpirun(String word) {
    return word.equals("smpirun") || word.endsWith("/smpirun");
  }

  /** The user's own preloads stay first, which sanitizers insist on. */
  public static String preload(String own, Path library) {
    return "LD_PRELOAD=" + preloads(own, library);
  }

  /** The value of LD_PRELOAD with one more library. */
  public static String preloads(String own, Path library) {
    return (own.isBlank() ? "" : own.strip().replaceAll("\\s+", ":") + ":") + library;
  }

  public String preload(Path library) {
    return preload(environment.getOrDefault("LD_PRELOAD", ""), library);
  }

  /** SimGrid's settings among the arguments; the last of each name wins, as it does there. */
  public Map<String, String> settings() {
    Map<String, String> settings = new HashMap<>();
    for (String argument : arguments) {
      if (argument.startsWith("--cfg=")) {
        for (String setting : argument.substring("--cfg=".length()).split("[\\s,]+")) {
          String[] parts = setting.split(":", 2);
          settings.put(parts[0], parts.length == 2 ? parts[1] : "");
        }
      }
    }
    return settings;
  }

  /** What the program is linked to, as ldd lists it; empty for a script or a static program. */
  public String libraries() {
    try {
      return Tool.run(List.of("ldd", file.toString()), environment);
    } catch (IOException e) {
      return "";
    }
  }

  /** The program that a word names, as a shell would find it; null if there is none. */
  public static @Nullable Path executable(
      String word, Path folder, Map<String, String> environment) {
    String[] places =
        word.contains("/") ? new String[] {""} : environment.getOrDefault("PATH", "").split(":");
    for (String place : places) {
      Path file = folder.resolve(place).resolve(word);
      if (Files.isRegularFile(file) && Files.isExecutable(file)) {
        return file;
      }
    }
    return null;
  }
}
