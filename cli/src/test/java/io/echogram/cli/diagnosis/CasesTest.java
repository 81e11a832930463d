package io.echogram.cli.diagnosis;

import static io.echogram.cli.Replay.lines;
import static io.echogram.cli.diagnosis.Simulations.finding;
import static io.echogram.cli.diagnosis.Simulations.kinds;
import static io.echogram.cli.diagnosis.Simulations.linkWaits;
import static io.echogram.cli.diagnosis.Simulations.millis;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.echogram.analysis.check.Finding;
import io.echogram.analysis.check.Findings;
import io.echogram.analysis.run.RunView;
import io.echogram.analysis.run.Summary;
import io.echogram.cli.Replay;
import io.echogram.server.table.Row;
import io.echogram.testsupport.Fixtures;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Small traces of other recorders, whose right values hold by construction. */
class CasesTest {
  private final Replay replay = new Replay();

  @AfterEach
  void close() {
    replay.close();
  }

  private RunView load(String name, String... options) {
    return replay.load(Simulations.source("cases/" + name), options);
  }

  @Test
  void aSendThatReturnsBeforeItsReceiveIsPostedDidNotWait() {
    RunView run = load("eager_ring");
    assertThat(Summary.of(run).messages()).isPositive();
    assertThat(Replay.rows(run, "waits")).isEmpty();
    assertThat(kinds(run)).isEmpty();
  }

  @Test
  void aRankDoesNotComputeBeforeItExists() {
    RunView run = load("late_start");
    assertThat(Replay.rows(run, "balance"))
        .hasSize(2)
        .allSatisfy(row -> assertThat(row.number("compute_s")).isCloseTo(0.1, within(1e-3)));
    assertThat(kinds(run)).isEmpty();
  }

  @Test
  void ranksThatExchangeNothingNeedNotMeetInACollective() {
    RunView run = load("sparse_alltoallv");
    assertThat(lines(run, "clocks", "offset_s"))
        .hasSize(4)
        .allMatch(offset -> offset.matches("[0.]*"));
    assertThat(kinds(run)).isEmpty();
  }

  @Test
  void waitsAndTheirCausesHaveCallPathsAndLines() {
    RunView run = load("call_paths");
    assertThat(millis(run, "call_paths", "wait_s", "rank", "path"))
        .contains("MPI Rank 0 main/halo_y/MPI_Recv 200", "MPI Rank 1 main/MPI_Bcast 300")
        .noneMatch(row -> row.contains("halo_x"));
    assertThat(finding(run, "late_sender").evidence()).contains("in main/halo_y/MPI_Recv");
    assertThat(finding(run, "late_sender").message()).contains("pack", "a.c:42");
    assertThat(finding(run, "late_root").message()).contains("io", "a.c:50");
    Row first = Replay.rows(run, "critical_path").get(0);
    assertThat(first.text("function")).isEqualTo("io");
    assertThat(first.number("share")).isCloseTo(0.6, within(0.01));
  }

  @Test
  void ezTrace1HasItsOwnWordsForCallsSizesAndTags() {
    RunView run = load("eztrace1_wait.trace", "--time-unit=ms");
    assertThat(lines(run, "messages", "bytes", "tag")).containsExactly("512,3");
    assertThat(linkWaits(run)).containsExactly("P1 P0 late_sender 900");
  }

  @Test
  void sendsWithoutRecordedReceivesAreTrafficAndTheirWaitsAreUnknown() {
    RunView run = load("eztrace2_nonblocking");
    Summary summary = Summary.of(run);
    assertThat(List.of(summary.messages(), summary.sentMessages(), summary.sentBytes()))
        .containsExactly(0L, 160L, 160L * 1024);
    assertThat(lines(run, "matrix", "unmatched_sends", "unmatched_bytes", "wait_s"))
        .hasSize(4)
        .containsOnly("40,40960,");
    assertThat(lines(run, "waits", "rank", "kind", "wait_s", "note"))
        .anyMatch(row -> row.startsWith("P#2,late_sender,,") && row.contains("echogram record"));
    assertThat(kinds(run)).contains("unknown_waits");
    assertThat(Findings.of(run)).noneMatch(Finding::isError);
  }

  @ParameterizedTest
  @CsvSource({
    "eztrace2_lost, lost_message, tag 99",
    "eztrace2_mismatch, collective_mismatch, calls MPI_Reduce"
  })
  void aRecordersGapExcusesOnlyTheCallsThatItHides(String name, String kind, String words) {
    RunView run = load(name);
    Finding error = finding(run, kind);
    assertThat(error.isError()).isTrue();
    assertThat(error.message() + error.evidence()).contains(words);
    assertThat(kinds(run)).doesNotContain("recording_gap");
  }

  @Test
  void aReplayWhoseCallsAllHaveOneName() {
    RunView run = load("smpi_replay.trace");
    assertThat(linkWaits(run))
        .filteredOn(wait -> wait.contains("late_sender"))
        .containsExactlyInAnyOrder(
            "rank-1 rank-0 late_sender 2000",
            "rank-2 rank-0 late_sender 2000",
            "rank-3 rank-0 late_sender 2000");
    assertThat(millis(run, "critical_path", "time_s", "rank"))
        .containsExactly("rank-0 2000", "rank-1 1000");
    assertThat(kinds(run)).contains("unnamed_calls");
  }

  @Test
  void anActorThatMovesStaysOneRank() {
    RunView run = load("migration.trace");
    assertThat(Replay.rows(run, "ranks")).hasSize(1);
    assertThat(Summary.of(run).sentMessages()).isZero();
    assertThat(
            Replay.rows(run, "critical_path").stream().mapToLong(row -> row.nanos("time_s")).sum())
        .isEqualTo(13_500_000_000L);
  }

  @Test
  void theActorsBehindRanksAreNoFurtherRanks() {
    assertThat(Summary.of(load("actors_and_ranks.trace")).ranks()).isEqualTo(4);
  }

  @Test
  void isendrecvIsRepairedAsSendrecvIs() {
    RunView run = load("isendrecv.trace");
    assertThat(Summary.of(run).messages()).isEqualTo(20);
    assertThat(Findings.of(run)).noneMatch(Finding::isError);
  }

  @Test
  void theReasonForAnUnpairedEndFitsTheCallsThatWereMade() {
    assertThat(lines(load("no_link_ends.trace"), "unmatched", "side", "reason"))
        .hasSize(12)
        .allMatch(
            row ->
                row.startsWith("send,") && row.contains("MPI_Irecv") && !row.contains("MPI_Test"));
  }

  @Test
  void aSendToABlockedRankSaysSo() {
    assertThat(
            lines(
                replay.load(Fixtures.corpus("smpi/deadlock_receive.trace")),
                "unmatched",
                "sender",
                "reason"))
        .singleElement()
        .asString()
        .startsWith("rank-3,")
        .contains("rank-0 is blocked");
  }

  @Test
  void eventsInAnotherFileMakeTheRunIncomplete() {
    RunView run = load("other_files.trace");
    assertThat(Summary.of(run).status()).isEqualTo("incomplete");
    assertThat(Replay.anomalyKinds(run)).contains("events_elsewhere");
  }
}
