package io.echogram.ingest.job;

import io.echogram.ingest.collector.Folder;
import io.echogram.ingest.collector.JobStatus;
import io.echogram.ingest.collector.Launch;
import io.echogram.ingest.collector.Places;
import io.echogram.ingest.collector.Segments;
import io.echogram.ingest.preload.Child;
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
 * A user's MPI command, and what makes it load the collector. The command itself stays as it is:
 * the collector sees to it that launchers pass it on.
 *
 * @param library the collector
 * @param settings its variables
 * @param staticProgram one that it names, into which nothing can be preloaded
 */
public record JobCommand(
    List<String> command,
    Path library,
    Map<String, String> settings,
    Folder folder,
    Optional<Path> staticProgram) {
  private static final Pattern LAUNCHERS =
      Pattern.compile("(mpirun|mpiexec|orterun|prterun|srun|aprun|jsrun|lrun|ibrun|flux)(\\..*)?");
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
   * @param check whether to turn the checks on
   */
  public static JobCommand prepare(
      List<String> command, Path out, CollectorSettings asked, boolean check, Path cache) {
    Folder folder = new Folder(out.toAbsolutePath().normalize());
    if (!Launch.in(folder.path()).isEmpty() || !folder.notes().isEmpty()) {
      throw new BadInputException(
          out + " already holds a recording: choose another folder, or remove it");
    }
    List<Invocation> programs = programs(command);
    Map<String, String> own =
        programs.isEmpty() ? System.getenv() : programs.get(programs.size() - 1).environment();
    Path library;
    try {
      library = MpiCompiler.find(programs, own).collector(cache, own);
    } catch (IOException e) {
      throw new IllegalStateException("the collector cannot be built: " + e.getMessage());
    }
    Map<String, String> added = new LinkedHashMap<>();
    added.put("ECHOGRAM_OUT", folder.path().toString());
    if (asked.limit() > 0) {
      added.put("ECHOGRAM_LIMIT", Long.toString(asked.limit()));
    }
    if (asked.keep() > 0) {
      added.put("ECHOGRAM_KEEP", Long.toString(asked.keep()));
    }
    asked.sampleRate().ifPresent(rate -> added.put("ECHOGRAM_SAMPLE_RATE", Integer.toString(rate)));
    if (check) {
      added.put(CollectorSources.CHECK_VARIABLE, "1");
    }
    if (programs.stream().anyMatch(program -> program.libraries().contains("libasan"))) {
      // The collector tells the sanitizer the same, but a program can have defaults of its own.
      added.put(
          "ASAN_OPTIONS",
          System.getenv().getOrDefault("ASAN_OPTIONS", "") + ":verify_asan_link_order=0");
    }
    Optional<Path> unlinked =
        programs.stream()
            .filter(
                program -> begins(program.file(), "\177ELF") && !program.libraries().contains("=>"))
            .map(Invocation::file)
            .findFirst();
    return new JobCommand(command, library, added, folder, unlinked);
  }

  /** What is to be added to this process's environment. */
  public Map<String, String> environment() {
    Map<String, String> all = new LinkedHashMap<>(settings);
    all.put(
        "LD_PRELOAD", Invocation.preloads(System.getenv().getOrDefault("LD_PRELOAD", ""), library));
    return all;
  }

  /** The same for a shell, which keeps whatever it preloads by then. */
  public List<String> exports() {
    return Stream.concat(
            Stream.of(
                "export LD_PRELOAD=\"${LD_PRELOAD:+$LD_PRELOAD:}\"" + quoted(library.toString())),
            settings.entrySet().stream()
                .map(each -> "export " + each.getKey() + "=" + quoted(each.getValue())))
        .toList();
  }

  /** Makes the folder. */
  public void create() {
    try {
      PrivateFiles.createFolder(folder.path());
      folder.reset();
    } catch (IOException e) {
      throw new IllegalStateException("cannot make the folder " + folder.path(), e);
    }
  }

  /** Has the followers of a run bound the folder that has been made, if --keep is given. */
  public void boundBy(String run) {
    String keep = settings.get("ECHOGRAM_KEEP");
    try {
      if (keep != null) {
        Segments.bound(folder, run, Long.parseLong(keep));
      }
    } catch (IOException e) {
      throw new IllegalStateException("cannot write in the folder " + folder.path(), e);
    }
  }

  /**
   * Starts the job in the folder that has been made.
   *
   * @param ifFailing what it means for the user if Echogram fails from now on
   */
  public Child start(String ifFailing) {
    JobStatus status = JobStatus.of(folder);
    Child child = new Child(command, environment(), ending -> {});
    child.start(status.file().toString(), ifFailing).ifPresent(status::noteStart);
    return child;
  }

  /** Keeps the names of the job's sites with its records, and says what has become of those. */
  public String conclude() {
    List<Launch> launches = Launch.in(folder.path());
    if (launches.isEmpty()) {
      return "No rank was recorded: " + whyUnrecorded() + ".";
    }
    String said = "Its trace is " + folder.path();
    if (launches.size() > 1 || launches.get(0).lacksRanks()) {
      said += ", with " + Launch.describe(launches);
    }
    try {
      for (Launch launch : launches) {
        Places.keep(launch.folder());
      }
    } catch (IOException e) {
      said +=
          ". It needs the program for its lines, since they could not be kept: " + e.getMessage();
    }
    if (launches.stream().map(Launch::folder).anyMatch(Segments::areDropped)) {
      said += ". --keep has removed its older records";
    }
    if (launches.stream().anyMatch(launch -> launch.folder().hasStopped())) {
      said += ". The recording stopped before the job did, at --limit or on a full disk";
    }
    return folder.notes().isEmpty()
        ? said
        : said + ". Not all was recorded: " + folder.notes().get(0);
  }

  /** For a job that has left no rank. */
  private String whyUnrecorded() {
    return folder.notes().stream()
        .findFirst()
        .or(
            () ->
                staticProgram.map(
                    file ->
                        file
                            + " is linked statically, so nothing can be preloaded into it; link it to MPI's shared library"))
        .orElse(
            "no process that had the collector started MPI. A static program cannot load it, a container may drop LD_PRELOAD, and calls through dlsym are seen only on x86-64");
  }

  private static String quoted(String text) {
    return "'" + text.replace("'", "'\\''") + "'";
  }

  /** Every word that names a program. */
  private static List<Invocation> programs(List<String> command) {
    List<Invocation> all = new ArrayList<>();
    Invocation.find(
        command, Path.of("").toAbsolutePath(), System.getenv(), found -> !all.add(found));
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
