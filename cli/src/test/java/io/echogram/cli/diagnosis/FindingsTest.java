package io.echogram.cli.diagnosis;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.echogram.analysis.check.Finding;
import io.echogram.analysis.check.FindingKind;
import io.echogram.analysis.check.Findings;
import io.echogram.analysis.run.RunView;
import io.echogram.cli.Replay;
import io.echogram.cli.Tap;
import io.echogram.schemas.avro.EventBatch;
import io.echogram.testsupport.Fixtures;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FindingsTest {
  @TempDir Path folder;
  private final Replay replay = new Replay();

  @AfterEach
  void close() {
    replay.close();
  }

  private static List<String> errors(RunView run) {
    return Findings.of(run).stream()
        .filter(Finding::isError)
        .map(each -> each.kind().label() + ": " + each.message())
        .toList();
  }

  private void assertOnlyDeadlocksAreErrors(Path root) throws IOException {
    try (Stream<Path> files = Files.walk(root)) {
      List<Path> traces =
          files
              .filter(file -> file.toString().matches(".*\\.(trace|otf|otf2|prv|prv\\.gz)"))
              .toList();
      assertThat(traces).isNotEmpty();
      for (Path trace : traces) {
        assertThat(errors(replay.load(trace)))
            .as("%s", trace)
            .hasSize(root.relativize(trace).toString().contains("deadlock") ? 1 : 0)
            .allMatch(error -> error.startsWith("deadlock"));
      }
    }
  }

  @Test
  void amongTheSamplesOnlyTheDeadlockIsAnError() throws IOException {
    assertOnlyDeadlocksAreErrors(Fixtures.sample(""));
  }

  @Test
  void inTheCorpusOnlyTheDeadlocksAreErrors() throws IOException {
    assertOnlyDeadlocksAreErrors(Fixtures.corpus(""));
  }

  @Test
  void aDeadlockNamesItsCallsAndItsCycle() {
    assertThat(errors(replay.load(Fixtures.sample("deadlock.trace"))).get(0))
        .contains("in PMPI_Send", "rank-0 -> rank-1 -> rank-2 -> rank-3 -> rank-0");
  }

  @Test
  void aKilledRunIsNoDeadlock() throws IOException {
    List<String> lines = Files.readAllLines(Fixtures.sample("deadlock.trace"));
    RunView run =
        replay.load(
            Files.write(folder.resolve("killed.trace"), lines.subList(0, lines.size() - 4)));
    assertThat(errors(run)).isEmpty();
    assertThat(Findings.of(run)).extracting(Finding::kind).contains(FindingKind.ENDS_IN_CALLS);
  }

  @Test
  void ranksLeftWaitingByAnAbortAreNoDeadlock() throws IOException {
    // SimGrid's ending after MPI_Abort: all are destroyed, but one is in no call.
    List<String> lines = new ArrayList<>(Files.readAllLines(Fixtures.sample("deadlock.trace")));
    lines.removeIf(line -> line.endsWith(" 2 1 7 100000") || line.contains(" PTP 1 "));
    assertThat(errors(replay.load(Files.write(folder.resolve("aborted.trace"), lines))))
        .singleElement()
        .asString()
        .contains("aborted", "rank-0 outside MPI");
  }

  @Test
  void aRunningRunIsStalledAfterHalfAMinuteOfSilence() {
    List<List<EventBatch>> stretches =
        Tap.stretches(Replay.trace(Fixtures.sample("deadlock.trace")), "hung", 2, 1);
    stretches.subList(0, stretches.size() - 1).forEach(replay::send);

    assertThat(stallsAfterSilence(0)).isEmpty();
    assertThat(stallsAfterSilence(30))
        .singleElement()
        .satisfies(
            stall -> {
              assertThat(stall.message()).startsWith("No rank has advanced for");
              assertThat(stall.evidence()).contains("PMPI_Send", "rank-0");
            });

    replay.send(stretches.get(stretches.size() - 1));
    assertThat(stallsAfterSilence(30)).as("once it has ended").isEmpty();
  }

  /** A view has its own copy of the state, so the time of the last batch can be put back there. */
  private List<Finding> stallsAfterSilence(int seconds) {
    RunView run = replay.runs().open("hung");
    run.state().setUpdatedMs(run.state().getUpdatedMs() - 1000L * seconds);
    return Findings.of(run).stream().filter(each -> each.kind() == FindingKind.STALLED).toList();
  }

  @Test
  void recursionCountsOnce() {
    RunView run =
        Script.play(
            replay,
            script -> {
              script.enter(0, "solve", 0);
              script.enter(0, "solve", 10);
              script.call(0, "leaf", 20, 50);
              script.leave(0, 60);
              script.leave(0, 100);
            });
    assertThat(Replay.rows(run, "functions"))
        .extracting(row -> row.nanos("inclusive_s"), row -> row.nanos("exclusive_s"))
        .containsExactly(tuple(100L, 70L), tuple(30L, 30L));
  }
}
