package io.echogram.cli.diagnosis;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.echogram.analysis.check.Finding;
import io.echogram.analysis.check.Findings;
import io.echogram.analysis.run.RunView;
import io.echogram.cli.Replay;
import io.echogram.cli.Smpi;
import io.echogram.server.table.Row;
import io.echogram.testsupport.Fixtures;
import io.echogram.testsupport.Needs;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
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

  /** Rows as their names and a time in whole milliseconds, which leaves out the network's. */
  private static List<String> millis(List<Row> rows, String time, String... names) {
    return rows.stream()
        .filter(row -> row.number(time) > 0.001)
        .map(
            row ->
                Stream.of(names).map(row::text).collect(Collectors.joining(" "))
                    + " "
                    + Math.round(1000 * row.number(time)))
        .toList();
  }

  private static List<String> linkWaits(RunView run) {
    return millis(Replay.rows(run, "link_waits"), "wait_s", "rank", "cause", "kind");
  }

  private static List<String> kinds(RunView run) {
    return Findings.of(run).stream().map(Finding::kind).toList();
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
    assertThat(kinds(run)).containsExactlyInAnyOrder("imbalance", "collective_wait");
  }

  @Test
  void barriersOfSmallerCommunicatorsAreLeftOut() throws Exception {
    RunView run = simulate("halves");
    assertThat(millis(Replay.rows(run, "waits"), "wait_s", "rank", "kind"))
        .allMatch(wait -> wait.matches("rank-[01] collective 200"))
        .hasSize(2);
    assertThat(kinds(run)).contains("unknown_members");
    assertThat(Findings.of(run)).noneMatch(Finding::isError);
  }

  @Test
  void theCriticalPathFollowsTheChainAndNotTheBusiestRank() throws Exception {
    RunView run = simulate("chain");
    assertThat(millis(Replay.rows(run, "critical_steps"), "end_s", "rank"))
        .containsExactly("rank-2 100", "rank-0 300", "rank-1 600");
    assertThat(millis(Replay.rows(run, "critical_path"), "time_s", "rank", "function"))
        .containsExactly(
            "rank-1 (computing) 300", "rank-0 (computing) 200", "rank-2 (computing) 100");
  }

  @Test
  void aMessageThatNobodyReceivesIsAnError() throws Exception {
    Finding first = Findings.of(simulate("lost")).get(0);
    assertThat(first.isError()).isTrue();
    assertThat(first.kind()).isEqualTo("lost_message");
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
