package io.echogram.cli.diagnosis;

import static org.assertj.core.api.Assertions.assertThat;

import io.echogram.analysis.check.Finding;
import io.echogram.analysis.check.Findings;
import io.echogram.analysis.run.RunView;
import io.echogram.cli.Replay;
import io.echogram.cli.job.Jobs;
import io.echogram.ingest.simgrid.live.LiveCommand;
import io.echogram.testsupport.Fixtures;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Runs simulations as {@code echogram watch} does, but from this process. */
final class Simulations {
  /** A simulation that has ended, with what it printed. */
  record Ended(Path trace, int status, String out) {}

  private Simulations() {}

  static Path source(String name) {
    return Fixtures.ROOT
        .resolve("cli/src/test/resources/io/echogram/cli/diagnosis")
        .resolve(name)
        .toAbsolutePath();
  }

  /**
   * The command for a program of the folder on cluster.xml, where only the flops it names take
   * time.
   */
  static List<String> smpirun(Path folder, int ranks, String program, Object... arguments)
      throws IOException {
    Path hosts =
        Files.write(
            folder.resolve("hosts"),
            IntStream.range(0, ranks).mapToObj(rank -> "node-" + rank).toList());
    Path platform =
        Files.write(folder.resolve("cluster.xml"), Files.readAllBytes(source("cluster.xml")));
    List<String> words =
        new ArrayList<>(
            List.of(
                "smpirun",
                "-np",
                "" + ranks,
                "-platform",
                platform.toString(),
                "-hostfile",
                hosts.toString()));
    words.addAll(List.of("--cfg=smpi/simulate-computation:no", folder.resolve(program).toString()));
    Stream.of(arguments).map(String::valueOf).forEach(words::add);
    return words;
  }

  static Ended watch(Path folder, List<String> words) throws IOException, InterruptedException {
    LiveCommand command =
        LiveCommand.prepare(
            words, Files.createTempFile(folder, "run", ".trace"), Jobs.CACHE.resolve("echogram"));
    assertThat(command.warning()).isEmpty();
    Path out = Files.createTempFile(folder, "run", ".out");
    Process process =
        new ProcessBuilder(command.command())
            .directory(folder.toFile())
            .redirectOutput(out.toFile())
            .redirectError(Redirect.DISCARD)
            .start();
    return new Ended(command.trace(), process.waitFor(), Files.readString(out));
  }

  /**
   * The rows above a millisecond, as their names and their time in milliseconds, which leaves out
   * the network's.
   */
  static List<String> millis(RunView run, String table, String time, String... names) {
    return Replay.rows(run, table).stream()
        .filter(row -> row.number(time) > 0.001)
        .map(
            row ->
                Stream.of(names).map(row::text).collect(Collectors.joining(" "))
                    + " "
                    + Math.round(1000 * row.number(time)))
        .toList();
  }

  static List<String> linkWaits(RunView run) {
    return millis(run, "link_waits", "wait_s", "rank", "cause", "kind");
  }

  static List<String> kinds(RunView run) {
    return Findings.of(run).stream().map(each -> each.kind().label()).toList();
  }

  static Finding finding(RunView run, String kind) {
    List<Finding> found =
        Findings.of(run).stream()
            .filter(each -> each.kinds().stream().anyMatch(own -> own.label().equals(kind)))
            .toList();
    assertThat(found).as("%s among %s", kind, kinds(run)).isNotEmpty();
    return found.get(0);
  }
}
