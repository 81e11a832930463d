package io.echogram.ingest.simgrid.live;

import io.echogram.ingest.preload.Invocation;
import io.echogram.ingest.simgrid.platform.PlatformFiles;
import io.echogram.schemas.BadInputException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A user's simulation command, changed so that it writes a full Paje trace as it runs.
 *
 * @param command what to run, in the current folder and environment
 * @param trace the file it will write; an older file may still be there until it starts
 * @param platform the XML platform and the hostfile that the command names
 * @param warning why the trace will come only when the simulation ends, if so
 */
public record LiveCommand(
    List<String> command, Path trace, Optional<PlatformFiles> platform, Optional<String> warning) {
  private static final String FILENAME = "tracing/filename";
  private static final String PRECISION = "--cfg=tracing/precision:9";
  private static final String SIZES = "--cfg=tracing/smpi/display-sizes:yes";

  /**
   * Prepares {@code smpirun ...} or a program linked to SimGrid, also behind {@code env}, {@code
   * time} and the like. The first call for a SimGrid compiles a library, which takes some seconds.
   *
   * @param defaultTrace where the trace goes unless the command says
   * @param cache the folder that keeps compiled libraries
   * @throws BadInputException if the command does not exist or cannot write a Paje trace
   */
  public static LiveCommand prepare(List<String> command, Path defaultTrace, Path cache) {
    return prepare(command, defaultTrace, cache, Path.of("").toAbsolutePath(), System.getenv());
  }

  static LiveCommand prepare(
      List<String> command,
      Path defaultTrace,
      Path cache,
      Path folder,
      Map<String, String> environment) {
    Invocation launch = launch(command, folder, environment);
    SmpirunOptions smpirun =
        Invocation.isSmpirun(launch.program()) ? new SmpirunOptions(launch.arguments()) : null;
    requirePaje(launch.settings(), smpirun);
    String trace = traceName(launch, smpirun, folder.resolve(defaultTrace));

    Path library = null;
    String warning = null;
    try {
      Installation simgrid =
          smpirun != null ? Installation.ofSmpirun(launch.file()) : linked(launch).orElseThrow();
      library = FlushLibrary.obtain(simgrid, cache, launch.environment());
    } catch (IOException e) {
      warning =
          "Results will come only when the simulation ends, because the library that makes SimGrid"
              + " write as it goes is not available: "
              + e.getMessage();
    }
    return new LiveCommand(
        smpirun != null
            ? smpirunCommand(launch, smpirun, trace, library)
            : simulatorCommand(launch, trace, library),
        launch.folder().resolve(trace).normalize(),
        platformFiles(launch, smpirun),
        Optional.ofNullable(warning));
  }

  /** The file name of the program that a command simulates, fit to begin a run's name. */
  public static String programName(List<String> command) {
    Invocation launch = launch(command, Path.of("").toAbsolutePath(), System.getenv());
    String program =
        Invocation.isSmpirun(launch.program())
            ? new SmpirunOptions(launch.arguments()).program()
            : launch.program();
    String name = program.substring(program.lastIndexOf('/') + 1).replaceAll("\\p{Cc}", "_");
    return name.isBlank() ? "simulation" : name.substring(0, Math.min(name.length(), 30));
  }

  /** Whether a command runs smpirun or a program that is linked to SimGrid. */
  public static boolean simulates(List<String> command) {
    return find(command, Path.of("").toAbsolutePath(), System.getenv()).isPresent();
  }

  private static Optional<Invocation> find(
      List<String> command, Path folder, Map<String, String> environment) {
    return Invocation.find(
            command, folder, environment, found -> Invocation.isSmpirun(found.program()))
        .or(
            () ->
                Invocation.find(command, folder, environment, found -> linked(found).isPresent()));
  }

  private static Invocation launch(
      List<String> command, Path folder, Map<String, String> environment) {
    return find(command, folder, environment)
        .orElseThrow(
            () ->
                new BadInputException(
                    "the command runs neither smpirun nor a program linked to SimGrid, nor an MPI job; start it"
                        + " yourself and read its trace with 'echogram ingest --follow'"));
  }

  private static Optional<Installation> linked(Invocation launch) {
    return Installation.ofSimulator(launch);
  }

  /** Our options go first, because the last of a name wins. */
  private static List<String> smpirunCommand(
      Invocation launch, SmpirunOptions options, String trace, @Nullable Path library) {
    List<String> command = new ArrayList<>(launch.prefix());
    command.addAll(List.of(launch.program(), "-trace", "-trace-file", trace, SIZES, PRECISION));
    command.addAll(library == null ? launch.arguments() : options.preloading(library, launch));
    return List.copyOf(command);
  }

  private static List<String> simulatorCommand(
      Invocation launch, String trace, @Nullable Path library) {
    List<String> command = new ArrayList<>(launch.prefix());
    if (library != null) {
      command.addAll(List.of("env", launch.preload(library)));
    }
    command.addAll(
        List.of(launch.program(), "--cfg=tracing:yes", "--cfg=" + FILENAME + ":" + trace));
    command.addAll(List.of("--cfg=tracing/uncategorized:yes", PRECISION));
    // SimGrid 3.32 aborts when it draws the topology of a platform that is one bare cluster.
    command.add("--cfg=tracing/platform/topology:no");
    command.addAll(launch.arguments());
    return List.copyOf(command);
  }

  private static void requirePaje(Map<String, String> settings, @Nullable SmpirunOptions smpirun) {
    if (Set.of("no", "off", "false", "0").contains(settings.getOrDefault("tracing", "yes"))) {
      throw new BadInputException("the command turns tracing off, so there is nothing to watch");
    }
    if ("TI".equals(settings.get("tracing/smpi/format"))
        || (smpirun != null && smpirun.get("-trace-ti") != null)) {
      throw new BadInputException(
          "a time-independent trace has no times to watch; leave out -trace-ti");
    }
  }

  private static String traceName(
      Invocation launch, @Nullable SmpirunOptions smpirun, Path otherwise) {
    String name = launch.settings().get(FILENAME);
    if (name == null && smpirun != null) {
      name = smpirun.get("-trace-file");
    }
    if (name == null || name.isEmpty()) {
      // Relative where it can be, so that a blank in the working folder's name does no harm.
      boolean inside = otherwise.startsWith(launch.folder());
      name = (inside ? launch.folder().relativize(otherwise) : otherwise).toString();
    }
    if (Pattern.compile("[\\s,]").matcher(name).find()) {
      throw new BadInputException(
          name + ": SimGrid cannot write a trace to a path with a blank or a comma");
    }
    return name;
  }

  private static Optional<PlatformFiles> platformFiles(
      Invocation launch, @Nullable SmpirunOptions smpirun) {
    Path folder = launch.folder();
    if (smpirun == null) {
      return launch.arguments().stream()
          .filter(word -> word.endsWith(".xml") && Files.isRegularFile(folder.resolve(word)))
          .findFirst()
          .map(word -> new PlatformFiles(folder.resolve(word), null));
    }
    String platform = smpirun.get("-platform");
    if (platform == null || platform.endsWith(".so") || platform.endsWith(".dylib")) {
      return Optional.empty();
    }
    String hostfile = launch.settings().getOrDefault("smpi/hostfile", smpirun.get("-hostfile"));
    return Optional.of(
        new PlatformFiles(
            folder.resolve(platform), hostfile == null ? null : folder.resolve(hostfile)));
  }
}
