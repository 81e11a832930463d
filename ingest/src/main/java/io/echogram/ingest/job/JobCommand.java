package io.echogram.ingest.job;

import io.echogram.ingest.collector.Folder;
import io.echogram.ingest.collector.Places;
import io.echogram.ingest.preload.CollectorSources;
import io.echogram.ingest.preload.Invocation;
import io.echogram.schemas.BadInputException;
import io.echogram.schemas.PrivateFiles;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * A user's MPI command, and what makes it load the collector.
 *
 * @param environment what is to be added to the user's
 * @param staticProgram one that it names, into which nothing can be preloaded
 */
public record JobCommand(
    List<String> command,
    Map<String, String> environment,
    Folder folder,
    Optional<Path> staticProgram) {
  private static final Pattern LAUNCHERS =
      Pattern.compile("(mpirun|mpiexec|orterun|prterun|srun|aprun|jsrun|lrun|ibrun|flux)(\\..*)?");
  private static final Pattern OPEN_MPI_LAUNCHERS =
      Pattern.compile("(.*/)?(mpirun|mpiexec|orterun|prterun)(\\..*)?");
  private static final Pattern WRAPPERS =
      Pattern.compile(
          "env|time|nice|nohup|timeout|taskset|numactl|stdbuf|(ba|da|z)?sh|python[\\d.]*");

  /**
   * Whether a command may start an MPI job: it has a launcher, a script or a program linked to MPI.
   */
  public static boolean isLikely(List<String> command) {
    return programs(command).stream()
        .anyMatch(
            program ->
                LAUNCHERS.matcher(name(program)).matches()
                    || name(program).matches("(ba|da|z)?sh|python[\\d.]*")
                    || program.libraries().contains("libmpi")
                    || begins(program.file(), "#!"));
  }

  /** The file name of the program that a command runs, fit to begin a run's name. */
  public static String programName(List<String> command) {
    String name =
        programs(command).stream()
            .map(JobCommand::name)
            .filter(each -> !LAUNCHERS.matcher(each).matches() && !WRAPPERS.matcher(each).matches())
            .findFirst()
            .or(
                () ->
                    command.stream()
                        .filter(word -> new File(word).isFile())
                        .map(word -> new File(word).getName())
                        .reduce((first, last) -> last))
            .orElse("job");
    return name.substring(0, Math.min(name.length(), 30))
        .replaceAll("[^\\p{L}\\p{N}._-]|^[.-]", "_");
  }

  /**
   * The first call for an MPI compiles the collector, which takes some seconds.
   *
   * @param command may be empty, for the environment alone
   * @param limit the most bytes for each rank; 0 for no limit
   * @param check whether to turn the checks on
   */
  public static JobCommand prepare(
      List<String> command, Path out, long limit, boolean check, Path cache) {
    Folder folder = new Folder(out.toAbsolutePath().normalize());
    if (folder.hasRanks() || !folder.notes().isEmpty()) {
      throw new BadInputException(
          out + " already holds a recording: choose another folder, or remove it");
    }
    List<Invocation> programs = programs(command);
    Map<String, String> own =
        programs.isEmpty() ? System.getenv() : programs.get(programs.size() - 1).environment();
    MpiCompiler compiler;
    Path library;
    try {
      compiler = MpiCompiler.find(programs, own);
      library = compiler.collector(cache, own);
    } catch (IOException e) {
      throw new BadInputException("the collector cannot be built: " + e.getMessage(), e);
    }
    Map<String, String> added = new LinkedHashMap<>();
    added.put(
        "LD_PRELOAD", Invocation.preloads(System.getenv().getOrDefault("LD_PRELOAD", ""), library));
    added.put("ECHOGRAM_OUT", folder.path().toString());
    if (limit > 0) {
      added.put("ECHOGRAM_LIMIT", Long.toString(limit));
    }
    if (check) {
      added.put(CollectorSources.CHECK_VARIABLE, "1");
    }
    if (programs.stream().anyMatch(program -> program.libraries().contains("libasan"))) {
      // The sanitizer refuses to start unless it is loaded first.
      added.put(
          "ASAN_OPTIONS",
          System.getenv().getOrDefault("ASAN_OPTIONS", "") + ":verify_asan_link_order=0");
    }
    List<String> words = new ArrayList<>();
    boolean forwards = compiler.isOpenMpi() && !own.containsKey("OMPI_MCA_mca_base_env_list");
    boolean launched = false;
    for (String word : command) {
      words.add(
          word.startsWith("LD_PRELOAD=")
              ? Invocation.preload(word.substring("LD_PRELOAD=".length()), library)
              : word);
      // Open MPI gives other nodes only the variables that are named, for each program of a job.
      if (forwards
          && (launched
              ? word.equals(":")
              : OPEN_MPI_LAUNCHERS.matcher(word).matches()
                  && !word.matches(".*\\.(mpich|hydra)"))) {
        launched = true;
        Stream.concat(
                added.keySet().stream(), Stream.of("ECHOGRAM_CLOCKS").filter(own::containsKey))
            .forEach(name -> words.addAll(List.of("-x", name)));
      }
    }
    Optional<Path> unlinked =
        programs.stream()
            .filter(
                program -> begins(program.file(), "\177ELF") && !program.libraries().contains("=>"))
            .map(Invocation::file)
            .findFirst();
    return new JobCommand(List.copyOf(words), added, folder, unlinked);
  }

  /** Makes the folder. */
  public void create() {
    try {
      PrivateFiles.createFolder(folder.path());
    } catch (IOException e) {
      throw new BadInputException("cannot make the folder " + folder.path() + ": " + e, e);
    }
  }

  /** Keeps the names of the job's sites with its records, and says what has become of those. */
  public String conclude() {
    if (!folder.hasRanks()) {
      return "No rank was recorded: "
          + folder.notes().stream()
              .findFirst()
              .or(
                  () ->
                      staticProgram.map(
                          file ->
                              file
                                  + " is linked statically, so nothing can be preloaded into it; link it to MPI's shared library"))
              .orElse(
                  "no process that had the collector called MPI_Init. A static program cannot load it, and a launcher or container may drop LD_PRELOAD")
          + ".";
    }
    try {
      Places.keep(folder);
    } catch (IOException e) {
      return "Its trace is "
          + folder.path()
          + ", which needs the program for its lines, since they could not be kept: "
          + e.getMessage();
    }
    return "Its trace is " + folder.path();
  }

  /** Every word that names a program. */
  private static List<Invocation> programs(List<String> command) {
    List<Invocation> all = new ArrayList<>();
    Invocation.find(command, Path.of("").toAbsolutePath(), System.getenv(), found -> !all.add(found));
    return all;
  }

  private static String name(Invocation program) {
    return String.valueOf(program.file().getFileName());
  }

  private static boolean begins(Path file, String magic) {
    try (InputStream in = Files.newInputStream(file)) {
      return new String(in.readNBytes(magic.length()), StandardCharsets.ISO_8859_1).equals(magic);
    } catch (IOException unreadable) {
      return false;
    }
  }
}
