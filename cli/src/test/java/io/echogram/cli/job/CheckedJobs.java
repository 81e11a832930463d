package io.echogram.cli.job;

import static org.assertj.core.api.Assertions.assertThat;

import io.echogram.analysis.check.Finding;
import io.echogram.cli.Replay;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Runs one test program with the checks on, and compares its findings with its marked lines. */
final class CheckedJobs {
  private final String source;
  private final Map<Mpi, String> programs = new HashMap<>();

  CheckedJobs(String source) {
    this.source = source;
  }

  List<Finding> run(Path folder, Mpi mpi, int ranks, String... arguments) throws Exception {
    if (!programs.containsKey(mpi)) {
      programs.put(mpi, mpi.compile(Files.createTempDirectory(folder, mpi.name()), source));
    }
    List<String> command = new ArrayList<>(mpi.run(ranks, programs.get(mpi)));
    command.addAll(List.of(arguments));
    try (Replay replay = new Replay()) {
      return ChecksTest.aboutCorrectness(replay.load(Jobs.check(folder, command).trace()));
    }
  }

  /** Expects one finding at just the lines that are marked for a fault. */
  void expect(List<Finding> findings, String fault, String kind, String... words)
      throws IOException {
    Set<String> lines = Set.copyOf(Jobs.marked(source, fault));
    assertThat(findings)
        .filteredOn(each -> Set.copyOf(each.places()).equals(lines))
        .as("%s at %s, among %s", fault, lines, findings)
        .singleElement()
        .satisfies(
            found -> {
              assertThat(found.kind().label()).isEqualTo(kind);
              assertThat(found.isError()).isTrue();
              assertThat(found.message() + " " + found.evidence()).contains(words);
            });
  }
}
