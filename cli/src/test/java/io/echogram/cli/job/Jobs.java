package io.echogram.cli.job;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.echogram.analysis.run.RunView;
import io.echogram.cli.Api;
import io.echogram.cli.Echogram;
import io.echogram.cli.Replay;
import io.echogram.ingest.job.CollectorSettings;
import io.echogram.ingest.job.JobCommand;
import io.echogram.ingest.preload.CollectorSources;
import io.echogram.ingest.preload.ProcessTree;
import io.echogram.testsupport.Fixtures;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Records real MPI jobs as {@code echogram record} does, but from this process. */
public final class Jobs {
  public static final Path INCLUDE = Fixtures.ROOT.resolve("collector/include").toAbsolutePath();

  /** Shared by all tests, since each library takes seconds to build. */
  public static final Path CACHE = Fixtures.ROOT.resolve("cli/target/cache").toAbsolutePath();

  static final Map<String, String> CACHED = Map.of("XDG_CACHE_HOME", CACHE.toString());

  /** How far the second node's clock is ahead. */
  static final int SECONDS_APART = 30;

  /** Open MPI's options for four ranks on the nodes of {@link #withTwoNodes}. */
  static final String ON_TWO_NODES =
      "--allow-run-as-root --oversubscribe --bind-to none --mca btl self,tcp --mca pml ob1 --mca mpi_yield_when_idle 1 --host node-a:2,192.0.2.2:2 -np 4";

  /** A job that has ended, with what it printed. */
  public record Ended(Path trace, int status, String out, String err, String conclusion) {}

  private Jobs() {}

  public static Path source(String name) {
    return Fixtures.ROOT
        .resolve("cli/src/test/resources/io/echogram/cli/job")
        .resolve(name)
        .toAbsolutePath();
  }

  /** Starts a packaged command, such as "record --out run", around a job. */
  static Echogram start(Path folder, String words, List<String> job) {
    return Echogram.startWith(
        CACHED,
        folder,
        Stream.concat(Stream.of((words + " --").split(" ")), job.stream()).toArray());
  }

  /** A command on the first of two nodes, which are network namespaces with no way out. */
  static List<String> withTwoNodes(String... command) throws IOException, InterruptedException {
    assumeTrue(Fixtures.mayUnshare(), "needs the right to make namespaces");
    Fixtures.requireTool("ip");
    return Stream.concat(
            Stream.of(
                "unshare",
                "--net",
                "--uts",
                "sh",
                source("nodes.sh").toString(),
                "" + SECONDS_APART),
            Stream.of(command))
        .toList();
  }

  /** Those of a run on a server so far. */
  static long messages(Api api, String run) {
    return api.send("GET", Api.run(run)).statusCode() == 200
        ? api.json(Api.run(run)).get("messages").asLong()
        : 0;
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
    return marked("faults.c", name);
  }

  /** The lines of a test program that a comment marks for a case. */
  static List<String> marked(String program, String name) throws IOException {
    List<String> lines = Files.readAllLines(source(program));
    return IntStream.range(0, lines.size())
        .filter(at -> lines.get(at).matches(".*[;{}] +//( [a-z_]+)* " + name + "( .*)?"))
        .mapToObj(at -> program + ":" + (at + 1))
        .toList();
  }

  static Ended record(Path folder, List<String> command, long limit, Map<String, String> more)
      throws IOException, InterruptedException {
    Path out = Files.createTempDirectory(folder, "run");
    JobCommand job =
        JobCommand.prepare(
            command,
            out,
            new CollectorSettings(limit, OptionalInt.empty(), 0),
            false,
            CACHE.resolve("echogram"));
    Path said = Files.createTempFile(folder, "job", ".out");
    Path errors = Files.createTempFile(folder, "job", ".err");
    ProcessBuilder builder = new ProcessBuilder(job.command()).directory(folder.toFile());
    builder.environment().putAll(job.environment());
    builder.environment().putAll(more);
    Process process = builder.redirectOutput(said.toFile()).redirectError(errors.toFile()).start();
    try {
      Echogram.await("the job", () -> !process.isAlive());
    } finally {
      new ProcessTree(List.of(process.toHandle())).kill();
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
