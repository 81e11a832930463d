package io.echogram.ingest.job;

import io.echogram.ingest.preload.CollectorSources;
import io.echogram.ingest.preload.Invocation;
import io.echogram.ingest.preload.LibraryCache;
import io.echogram.ingest.preload.Tool;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The C compiler of one MPI.
 *
 * @param shown the command that it runs, which names the MPI's folders; empty if it does not tell
 */
record MpiCompiler(Path file, String shown, boolean isOpenMpi) {
  private static final Pattern LAUNCHER =
      Pattern.compile("(?:mpirun|mpiexec|orterun|prterun)(\\..*)?");
  private static final Pattern LINKED =
      Pattern.compile("(libmpi|libmpich)\\.so(?:\\.(\\d+))? => (/.*) \\(0x");

  /** Open MPI's library has had 20 and 40, and those with MPICH's interface have 12 or 0. */
  private static final int OPEN_MPI_VERSIONS_FROM = 20;

  /**
   * The one named in MPICC. Else, of those beside the command's launcher, beside the program's MPI
   * and on the PATH, the first that is of the program's kind.
   *
   * @throws IOException with the reason why there is none
   */
  static MpiCompiler find(List<Invocation> programs, Map<String, String> environment)
      throws IOException {
    String named = environment.getOrDefault("MPICC", "").strip();
    Path here = Path.of("").toAbsolutePath();
    if (!named.isEmpty()) {
      Path file = Invocation.executable(named, here, environment);
      if (file == null) {
        throw new IOException("MPICC names " + named + ", which is not a program");
      }
      return of(file, environment);
    }
    List<String> candidates = new ArrayList<>();
    Boolean open = null;
    for (Invocation program : programs) {
      Matcher launcher = LAUNCHER.matcher(String.valueOf(program.file().getFileName()));
      Matcher linked = LINKED.matcher(launcher.matches() ? "" : program.libraries());
      if (launcher.matches()) {
        candidates.add(
            program
                .file()
                .resolveSibling("mpicc" + Objects.toString(launcher.group(1), ""))
                .toString());
        candidates.add(program.file().resolveSibling("mpicc").toString());
      } else if (open == null && linked.find()) {
        open =
            linked.group(1).equals("libmpi")
                && linked.group(2) != null
                && Integer.parseInt(linked.group(2)) >= OPEN_MPI_VERSIONS_FROM;
        candidates.add(
            Path.of(linked.group(3)).resolveSibling("../bin/mpicc").normalize().toString());
      }
    }
    candidates.addAll(List.of("mpicc", "mpicc.openmpi", "mpicc.mpich"));
    for (String candidate : candidates) {
      Path file = Invocation.executable(candidate, here, environment);
      MpiCompiler compiler = file == null ? null : of(file, environment);
      if (compiler != null && (open == null || open == compiler.isOpenMpi)) {
        return compiler;
      }
    }
    throw new IOException(
        "there is no mpicc"
            + (open == null ? "" : open ? " of Open MPI" : " of MPICH")
            + " on the PATH: load the job's MPI, or name its C compiler in MPICC");
  }

  /**
   * The collector for this MPI, which is built at its first use.
   *
   * @throws IOException with the reason why there is none
   */
  Path collector(Path cache, Map<String, String> environment) throws IOException {
    List<String> command = new ArrayList<>(List.of("env", "BUILT_WITH=" + shown));
    // A packaged MPI can name a compiler that is not installed. Any will do for the collector.
    if (!shown.isEmpty()
        && Invocation.executable(shown.split(" ")[0], cache, environment) == null) {
      command.addAll(List.of("OMPI_CC=cc", "MPICH_CC=cc"));
    }
    command.addAll(List.of("sh", "job/build.sh", LibraryCache.OUTPUT, file.toString()));
    return new LibraryCache(cache)
        .obtain(
            new LibraryCache.Recipe(
                "collector",
                CollectorSources.RESOURCES,
                CollectorSources.forJob(),
                file,
                List.of(command)),
            environment);
  }

  private static MpiCompiler of(Path file, Map<String, String> environment) throws IOException {
    // Open MPI's answers by itself, and MPICH's shows the command that it would run.
    String version = ask(file, List.of("--showme:version", "-show"), environment);
    return new MpiCompiler(
        file, ask(file, List.of("-show"), environment), version.contains("Open MPI"));
  }

  private static String ask(Path file, List<String> options, Map<String, String> environment)
      throws IOException {
    try {
      return Tool.run(
          Stream.concat(Stream.of(file.toString()), options.stream()).toList(), environment);
    } catch (InterruptedIOException tooSlow) {
      throw tooSlow;
    } catch (IOException unknownOption) {
      return "";
    }
  }
}
