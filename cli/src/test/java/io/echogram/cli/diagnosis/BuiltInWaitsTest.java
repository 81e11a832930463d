package io.echogram.cli.diagnosis;

import static io.echogram.cli.diagnosis.Simulations.kinds;
import static io.echogram.cli.diagnosis.Simulations.linkWaits;
import static io.echogram.cli.diagnosis.Simulations.millis;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.echogram.analysis.check.Finding;
import io.echogram.analysis.check.FindingKind;
import io.echogram.analysis.check.Findings;
import io.echogram.analysis.run.RunView;
import io.echogram.cli.Replay;
import io.echogram.cli.Smpi;
import io.echogram.server.table.Row;
import io.echogram.testsupport.Fixtures;
import io.echogram.testsupport.Needs;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Programs under SimGrid give the values that they were built to have. */
@Needs("smpirun")
class BuiltInWaitsTest {
  @TempDir static Path folder;
  private final Replay replay = new Replay();

  @BeforeAll
  static void compile() throws Exception {
    Smpi.install(folder, Fixtures.sample("programs/waits.c"));
  }

  @AfterEach
  void close() {
    replay.close();
  }

  private RunView simulate(String name) throws Exception {
    String command =
        "smpirun -np 4 -platform platform.xml -hostfile hostfile -trace -trace-file out.trace"
            + " --cfg=tracing/smpi/display-sizes:yes --cfg=tracing/precision:9"
            + " --cfg=smpi/simulate-computation:no ./waits ";
    Fixtures.run(folder, (command + name).split(" "));
    return replay.load(folder.resolve("out.trace"));
  }

  @Test
  void onlyTheSendThatBlocksHasALateReceiver() throws Exception {
    RunView run = simulate("late_receiver");
    assertThat(linkWaits(run)).containsExactly("rank-0 rank-1 late_receiver 300");
    assertThat(kinds(run)).contains("late_receiver");
  }

  @Test
  void unevenWorkBeforeABarrier() throws Exception {
    RunView run = simulate("barrier");
    assertThat(linkWaits(run))
        .containsExactly(
            "rank-0 rank-3 collective 300",
            "rank-1 rank-3 collective 200",
            "rank-2 rank-3 collective 100");
    Row whole = Replay.rows(run, "efficiency", "by=run").get(0);
    assertThat(whole.number("load_balance")).isCloseTo(0.625, within(1e-9));
    assertThat(whole.number("parallel_efficiency")).isCloseTo(0.625, within(1e-3));
    assertThat(Replay.rows(run, "efficiency", "window=100ms", "to=400ms"))
        .extracting(row -> row.number("load_balance"))
        .containsExactly(1.0, 0.75, 0.5, 0.25);
    List<Row> part = Replay.rows(run, "balance", "from=150.5ms", "to=250.5ms");
    assertThat(part)
        .extracting(row -> row.nanos("wait_s"))
        .containsExactly(100_000_000L, 50_500_000L, 0L, 0L);
    assertThat(Replay.rows(run, "findings"))
        .extracting(row -> row.text("kinds"))
        .containsExactly("imbalance,collective_wait");
  }

  @Test
  void waitsInCommunicatorsThatWereNotRecordedAreUnknown() throws Exception {
    RunView run = simulate("halves");
    assertThat(Replay.lines(run, "waits", "wait_s", "note"))
        .isNotEmpty()
        .allMatch(row -> row.startsWith(",") && row.contains("echogram watch"));
    assertThat(kinds(run)).contains("unknown_members");
    assertThat(Findings.of(run)).noneMatch(Finding::isError);
  }

  @Test
  void theCriticalPathFollowsTheChainAndNotTheBusiestRank() throws Exception {
    RunView run = simulate("chain");
    assertThat(millis(run, "critical_steps", "end_s", "rank"))
        .containsExactly("rank-2 100", "rank-0 300", "rank-1 600");
    assertThat(millis(run, "critical_path", "time_s", "rank", "function"))
        .containsExactly(
            "rank-1 (computing) 300", "rank-0 (computing) 200", "rank-2 (computing) 100");
  }

  @Test
  void aMessageThatNobodyReceivesIsAnError() throws Exception {
    Finding first = Findings.of(simulate("lost")).get(0);
    assertThat(first.isError()).isTrue();
    assertThat(first.kind()).isEqualTo(FindingKind.LOST_MESSAGE);
    assertThat(first.evidence()).contains("from rank-0 to rank-1");
  }

  @Test
  void trafficThatPilesUpIsNamed() throws Exception {
    assertThat(kinds(simulate("flood"))).contains("tiny_messages", "hot_rank");
    assertThat(kinds(simulate("heavy")))
        .contains("hot_link", "hot_network_link")
        .doesNotContain("tiny_messages", "hot_rank");
  }
}
