package io.echogram.cli.diagnosis;

import static io.echogram.cli.Replay.lines;
import static io.echogram.cli.diagnosis.Simulations.finding;
import static io.echogram.cli.diagnosis.Simulations.kinds;
import static io.echogram.cli.diagnosis.Simulations.linkWaits;
import static io.echogram.cli.diagnosis.Simulations.millis;
import static org.assertj.core.api.Assertions.as;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.InstanceOfAssertFactories.STRING;

import io.echogram.analysis.check.Finding;
import io.echogram.analysis.check.Findings;
import io.echogram.analysis.predict.Advice;
import io.echogram.analysis.run.Query;
import io.echogram.analysis.run.RunView;
import io.echogram.analysis.run.Summary;
import io.echogram.cli.Replay;
import io.echogram.cli.Smpi;
import io.echogram.testsupport.Fixtures;
import io.echogram.testsupport.Needs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Simulations with a planted cause, recorded as under {@code watch}. */
@Needs("smpirun")
class CulpritsTest {
  @TempDir static Path folder;
  private final Replay replay = new Replay();

  @BeforeAll
  static void compile() throws Exception {
    Smpi.install(folder, Simulations.source("culprits.c"), "-g");
    Fixtures.run(
        folder,
        "c++",
        "-std=c++17",
        "-o",
        "actors",
        Simulations.source("actors.cpp").toString(),
        "-lsimgrid");
  }

  @AfterEach
  void close() {
    replay.close();
  }

  private static Path trace(String name) throws Exception {
    return Simulations.watch(folder, Simulations.smpirun(folder, 4, "culprits", name)).trace();
  }

  private RunView simulate(String name) throws Exception {
    return replay.load(trace(name));
  }

  private RunView actors(String name) throws Exception {
    Path platform = Simulations.source("cluster.xml");
    Simulations.Ended ended =
        Simulations.watch(
            folder, List.of(folder.resolve("actors").toString(), platform.toString(), name));
    assertThat(ended.status()).isZero();
    return replay.load(ended.trace(), "--platform=" + platform);
  }

  private static String line(String text) throws IOException {
    List<String> all = Files.readAllLines(Simulations.source("culprits.c"));
    return "culprits.c:" + (1 + all.stream().takeWhile(each -> !each.contains(text)).count());
  }

  private static List<String> fixes(RunView run) {
    return Advice.of(run, Query.ALL).fixes().stream().map(Advice.Fix::what).toList();
  }

  @Test
  void theWaitsForOneRankAreNotLaidToACallThatWaitsForOthers() throws Exception {
    // In each step, rank-0 waits 30 ms for rank-1 in one call, and twice 20 ms in another.
    Finding found = finding(simulate("two_receives"), "late_sender");
    String call = line("MPI_Recv(&y, 1, MPI_DOUBLE, 1, 0, WORLD");
    assertThat(found.evidence())
        .startsWith("rank-0 waited longest for rank-1: 300")
        .contains("in 10 calls, most of it in")
        .endsWith(call + ".");
    assertThat(found.source()).endsWith(call);
  }

  @Test
  void aFixKeepsTheTimeOfAllComputingApartFromItsCostliestPlace() throws Exception {
    assertThat(fixes(simulate("two_works")))
        .contains(
            "rank-2 computes for 300 ms, and the mean rank for 150 ms."
                + " Look first at the code before "
                + line("MPI_MAX")
                + ".");
  }

  @Test
  void workThatIsEvenOnlyInItsSumIsToBeEvenedOut() throws Exception {
    // In each of ten steps, another rank takes 40 ms and three take 10 ms: the mean is 17.5 ms.
    RunView run = simulate("taking_turns");
    Advice.Fix first = Advice.of(run, Query.ALL).fixes().get(0);
    assertThat(first.what()).startsWith("Even out the work between all ranks.");
    assertThat(first.gain() / 1e6).isCloseTo(225, within(2.0));
  }

  @Test
  void mostMeansOverAHalf() throws Exception {
    assertThat(fixes(simulate("alltoall")).get(0))
        .contains("Most of the transfer time is in PMPI_Alltoall");
    assertThat(fixes(simulate("three_transfers")).get(0))
        .contains("The largest part of the transfer time is in PMPI_Allreduce");
  }

  @Test
  void aLateRootHoldsThePath() throws Exception {
    RunView run = simulate("late_root");
    assertThat(linkWaits(run))
        .containsExactlyInAnyOrder(
            "rank-0 rank-2 late_root 200",
            "rank-1 rank-2 late_root 200",
            "rank-3 rank-2 late_root 200");
    assertThat(millis(run, "critical_path", "time_s", "rank", "function"))
        .containsExactly("rank-2 (computing) 300");
    Finding found = finding(run, "late_root");
    assertThat(found.rank()).isEqualTo("rank-2");
    assertThat(found.source()).endsWith(line("MPI_DOUBLE, 2, WORLD"));
  }

  @Test
  void aRootThatChangesIsLateAllTheSame() throws Exception {
    RunView run = simulate("rotating_root");
    assertThat(Replay.rows(run, "waits").stream().mapToDouble(row -> row.number("wait_s")).sum())
        .isCloseTo(0.6, within(0.005));
    assertThat(kinds(run)).contains("late_root");
  }

  @Test
  void eachHalfWaitsForItsOwnMember() throws Exception {
    assertThat(linkWaits(simulate("halves")))
        .containsExactlyInAnyOrder("rank-0 rank-2 collective 200", "rank-1 rank-3 collective 200");
  }

  @Test
  void aNonblockingSendWaitsForItsReceiver() throws Exception {
    RunView run = simulate("late_receiver");
    assertThat(millis(run, "link_waits", "wait_s", "rank", "cause", "kind", "call"))
        .contains("rank-0 rank-1 late_receiver PMPI_Wait 200");
    assertThat(millis(run, "critical_path", "time_s", "rank", "function"))
        .contains("rank-0 (computing) 200", "rank-1 (computing) 200");
  }

  @Test
  void collectivesHaveTheirBytes() throws Exception {
    RunView run = simulate("alltoall");
    assertThat(Replay.rows(run, "ranks"))
        .hasSize(4)
        .allSatisfy(
            row ->
                assertThat(row.integer("collective_sent_bytes")).isBetween(30L << 20, 40L << 20));
    assertThat(Findings.of(run))
        .anyMatch(found -> found.nextStep().contains("tracing/smpi/internals"));
  }

  @Test
  void aDeadlockNamesTheTagsThatDoNotMeet() throws Exception {
    RunView run = simulate("wrong_tag");
    Finding found = finding(run, "deadlock");
    assertThat(found.message() + found.evidence()).contains("tag 6", "tag 5", line("0, 6, WORLD"));
    assertThat(kinds(run)).doesNotContain("recording_gap", "imbalance");
  }

  @Test
  void aDeadlockInWaitsHasItsCycle() throws Exception {
    Finding found = finding(simulate("wait_ring"), "deadlock");
    assertThat(found.message() + found.evidence())
        .contains("rank-0 -> rank-1 -> rank-2 -> rank-3 -> rank-0");
  }

  @Test
  void aLongCycleIsPrintedWhole() throws Exception {
    Finding found =
        finding(
            replay.load(
                Simulations.watch(folder, Simulations.smpirun(folder, 16, "culprits", "wait_ring"))
                    .trace()),
            "deadlock");
    assertThat(found.message() + found.evidence())
        .contains(
            IntStream.rangeClosed(0, 16)
                .mapToObj(rank -> "rank-" + rank % 16)
                .collect(Collectors.joining(" -> ")));
  }

  @Test
  void membersThatNameDifferentRootsAreAnError() throws Exception {
    assertThat(finding(simulate("wrong_root"), "collective_mismatch").message())
        .contains("root rank-2", "root rank-0");
  }

  @Test
  void pjDumpStillReadsTheTrace() throws Exception {
    Fixtures.requireTool("pj_dump");
    assertThat(
            Fixtures.run(folder, "pj_dump", trace("late_receiver").toString())
                .lines()
                .filter(row -> row.startsWith("Link")))
        .hasSize(10);
  }

  @Test
  void actorsHaveMessagesWorkAndLoad() throws Exception {
    RunView run = actors("workers");
    assertThat(lines(run, "links", "messages", "bytes")).hasSize(4).containsOnly("10,10000000");
    assertThat(millis(run, "balance", "compute_s", "rank"))
        .map(row -> row.replaceAll("\\W.* ", " "))
        .containsExactly("worker 1000", "worker 1000", "worker 3000", "worker 1000");
    assertThat(Replay.rows(run, "network").stream().mapToLong(row -> row.integer("bytes")).max())
        .hasValue(40_000_000);
    assertThat(finding(run, "late_receiver").rank())
        .isEqualTo(Replay.rows(run, "critical_path").get(0).text("rank"));
  }

  @Test
  void everyWayOfActorsToSendAndReceiveGivesItsMessages() throws Exception {
    Fixtures.run(folder, "./actors", Simulations.source("cluster.xml").toString(), "ways");
    List<String> unwatched = Files.readAllLines(folder.resolve("ways.csv"));
    RunView run = actors("ways");
    assertThat(Files.readAllLines(folder.resolve("ways.csv"))).hasSize(24).isEqualTo(unwatched);

    assertThat(lines(run, "messages", "receiver", "bytes", "received_s"))
        .map(message -> message.replaceFirst("-[^,]*", ""))
        .hasSize(25)
        .containsAll(unwatched);
    assertThat(lines(run, "links", "sender", "receiver", "bytes"))
        .contains("node-100-transfers,node-102-transfers,7000");
    assertThat(lines(run, "unmatched", "sender", "bytes"))
        .singleElement(as(STRING))
        .matches("to_timeout-\\d+,3000000");
    // Neither a detached send nor one to a permanent receiver waits for a receiver that is late.
    assertThat(lines(run, "call_paths", "rank", "wait_s"))
        .filteredOn(row -> row.matches("to_(permanent|detached|both).*"))
        .isNotEmpty()
        .allMatch(row -> row.endsWith(",0.000000000"));
    assertThat(Findings.of(run)).noneMatch(Finding::isError);
  }

  @Test
  void aTaskGraphRunsAsItDoesUnwatched() throws Exception {
    assertThat(Summary.of(actors("graph")).durationS()).isEqualTo(2);
  }
}
