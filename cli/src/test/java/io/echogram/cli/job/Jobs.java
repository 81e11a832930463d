package io.echogram.cli.job;

import static org.assertj.core.api.Assertions.assertThat;

import io.echogram.analysis.run.RunView;
import io.echogram.cli.Echogram;
import io.echogram.cli.Replay;
import io.echogram.ingest.job.JobCommand;
import io.echogram.ingest.preload.CollectorSources;
import io.echogram.ingest.preload.ProcessTree;
import io.echogram.testsupport.Fixtures;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** Records real MPI jobs as {@code echogram record} does, but from this process. */
public final class Jobs {
  public static final Path INCLUDE = Fixtures.ROOT.resolve("collector/include").toAbsolutePath();

  /** Shared by all tests, since each library takes seconds to build. */
  public static final Path CACHE = Fixtures.ROOT.resolve("cli/target/cache").toAbsolutePath();

  /** A job that has ended, with what it printed. */
  public record Ended(Path trace, int status, String out, String err, String conclusion) {}

  private Jobs() {}

  public static Path source(String name) {
    return Fixtures.ROOT
        .resolve("cli/src/test/resources/io/echogram/cli/job")
        .resolve(name)
        .toAbsolutePath();
  }

  /** A job that must succeed. */
  public static Ended record(Path folder, List<String> command)
      throws IOException, InterruptedException {
    Ended ended = record(folder, command, 0, Map.of());
    assertThat(ended.status).as("exit status, after: %s", ended.err).isZero();
    return ended;
  }

  /** A job with the checks on, however it ends. */
  static Ended check(Path folder, List<String> command) throws IOException, InterruptedException {
    return record(folder, command, 0, Map.of(CollectorSources.CHECK_VARIABLE, "1"));
  }

  /** The lines of faults.c that a comment marks for a case. */
  public static List<String> marked(String name) throws IOException {
    List<String> lines = Files.readAllLines(source("faults.c"));
    return IntStream.range(0, lines.size())
        .filter(at -> lines.get(at).matches(".*[;}] +//( [a-z_]+)* " + name + "( .*)?"))
        .mapToObj(at -> "faults.c:" + (at + 1))
        .toList();
  }

  static Ended record(Path folder, List<String> command, long limit, Map<String, String> more)
      throws IOException, InterruptedException {
    Path out = Files.createTempDirectory(folder, "run");
    JobCommand job = JobCommand.prepare(command, out, limit, false, CACHE.resolve("echogram"));
    Path said = Files.createTempFile(folder, "job", ".out");
    Path errors = Files.createTempFile(folder, "job", ".err");
    ProcessBuilder builder = new ProcessBuilder(job.command()).directory(folder.toFile());
    builder.environment().putAll(job.environment());
    builder.environment().putAll(more);
    Process process = builder.redirectOutput(said.toFile()).redirectError(errors.toFile()).start();
    try {
      Echogram.await("the job", () -> !process.isAlive());
    } finally {
      new ProcessTree(process.toHandle()).kill();
    }
    return new Ended(
        out, process.exitValue(), Files.readString(said), Files.readString(errors), job.conclude());
  }

  /** As the test programs print them: sender, receiver, messages and bytes. */
  public static List<String> links(RunView run) {
    return Replay.lines(run, "links", "sender", "receiver", "messages", "bytes");
  }

  /** The number of the line of a test program that has a text. */
  static String line(String source, String text) throws IOException {
    List<String> lines = Files.readAllLines(source(source));
    return source
        + ":"
        + (1
            + IntStream.range(0, lines.size())
                .filter(at -> lines.get(at).contains(text))
                .findFirst()
                .orElseThrow());
  }
}
