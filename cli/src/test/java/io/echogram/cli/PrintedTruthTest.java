package io.echogram.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.echogram.analysis.run.RunView;
import io.echogram.analysis.run.Summary;
import io.echogram.schemas.Durations;
import io.echogram.server.table.Row;
import io.echogram.testsupport.Fixtures;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The pipeline's messages against those that the simulated programs print themselves. */
class PrintedTruthTest {
  private record Sent(String sender, String receiver, long bytes, long sent, long received) {}

  private static final Replay REPLAY = new Replay(3, 200, 1000);

  @TempDir static Path folder;

  @AfterAll
  static void close() {
    REPLAY.close();
  }

  @Test
  void theMixedSampleGivesEveryRecordedMessage() throws IOException {
    RunView run = REPLAY.load(Fixtures.sample("mixed.trace"));

    assertTruth(run, Files.readString(Fixtures.sample("mixed.truth")), false);
    assertThat(Replay.rows(run, "messages"))
        .extracting(message -> message.text("repair"))
        .contains("", "sendrecv", "any_source", "any_tag", "persistent");
  }

  @ParameterizedTest
  @CsvSource({
    "mixed, 4, 4, no",
    "mixed, 7, 4, no",
    "mixed, 13, 10, no",
    "mixed, 5, 4, yes",
    "mixed, 9, 4, yes",
    "patterns, 7, sendrecv_ring, no",
    "patterns, 2, sendrecv_ring, no",
    "patterns, 5, sendrecv_chain, yes",
    "patterns, 3, sendrecv_mixed, no",
    "patterns, 11, any_source, no",
    "patterns, 6, any_tag, no",
    "patterns, 2, persistent, no",
    "patterns, 9, nonblocking, no",
    "patterns, 3, nonblocking, yes",
    "patterns, 3, polling, yes",
    "patterns, 5, late_sender, no"
  })
  void aFreshRunGivesEveryRecordedMessage(
      String program, int ranks, String argument, String internals) throws Exception {
    Smpi.install(folder, Fixtures.sample("programs/" + program + ".c"));
    String command =
        "smpirun -np %s -platform platform.xml -hostfile hostfile -trace -trace-file run.trace"
            + " --cfg=tracing/smpi/display-sizes:yes --cfg=tracing/precision:9 --cfg=smpi/wtime:0"
            + " --cfg=smpi/simulate-computation:no --cfg=tracing/smpi/internals:%s ./%s %s";
    String truth =
        Fixtures.run(folder, command.formatted(ranks, internals, program, argument).split(" "));

    assertTruth(REPLAY.load(folder.resolve("run.trace")), truth, internals.equals("yes"));
  }

  private static void assertTruth(RunView run, String truth, boolean allRecorded) {
    List<Sent> expected =
        truth
            .lines()
            .map(line -> line.split(","))
            .filter(cell -> allRecorded || cell.length == 5 || cell[5].equals("1"))
            .map(PrintedTruthTest::printed)
            .toList();
    assertThat(Replay.rows(run, "messages", "traffic=p2p"))
        .extracting(PrintedTruthTest::found)
        .isNotEmpty()
        .containsExactlyInAnyOrderElementsOf(expected);
    assertThat(Replay.rows(run, "unmatched"))
        .hasSizeLessThanOrEqualTo((int) truth.lines().count() - expected.size())
        .allSatisfy(end -> assertThat(end.text("reason")).contains("SimGrid"));
    assertThat(Summary.of(run).status()).isEqualTo("complete");
  }

  private static Sent printed(String[] cell) {
    long bytes = Long.parseLong(cell[2]);
    return new Sent(cell[0], cell[1], bytes, Durations.parse(cell[3]), Durations.parse(cell[4]));
  }

  private static Sent found(Row row) {
    return new Sent(
        row.text("sender"),
        row.text("receiver"),
        row.integer("bytes"),
        row.nanos("sent_s"),
        row.nanos("received_s"));
  }
}
