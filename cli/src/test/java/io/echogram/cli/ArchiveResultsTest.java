package io.echogram.cli;

import static io.echogram.cli.RankTablesTest.columns;
import static io.echogram.testsupport.Fixtures.corpus;
import static io.echogram.testsupport.Fixtures.sample;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.echogram.analysis.run.RunView;
import io.echogram.analysis.run.Summary;
import io.echogram.ingest.record.BatchSink;
import io.echogram.server.table.Row;
import io.echogram.testsupport.Fixtures;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Archives that are flawed, unusual or still arriving, from their files to the tables. */
class ArchiveResultsTest {
  private static final Replay REPLAY = new Replay(3, 100, 1000);

  @TempDir Path folder;

  @AfterAll
  static void close() {
    REPLAY.close();
  }

  /** otf2-print lists 15 sends of 1,016 bytes from rank 0 to rank 1, and 7 receives of 590. */
  @Test
  void trafficWhoseReceivesEztraceOmitsShowsAsUnmatchedSendsWithThatReason() {
    RunView run = REPLAY.load(corpus("otf2/eztrace2"));
    String sender = "sender=" + run.catalog().name(run.catalog().ranks()[0]);

    assertThat(columns(run, "links", "messages bytes unmatched_sends unmatched_bytes", sender))
        .containsExactly("7,590,8,426");
    assertThat(columns(run, "unmatched", "reason", sender))
        .hasSize(8)
        .allSatisfy(reason -> assertThat(reason).contains("EZTrace"));
    assertThat(columns(run, "ranks", "sent_messages sent_bytes")).startsWith("15,1016");
    assertThat(columns(run, "overall", "sent_messages received_messages")).containsExactly("18,10");
    assertThat(Summary.of(run).status()).isEqualTo("complete");
    assertThat(Replay.anomalyKinds(run)).contains("recorder_gaps");
  }

  /** In 20 steps, a rank of the ring sends one message a step, and a rank of the halo two. */
  @ParameterizedTest
  @CsvSource({"otf/ring, ring.2.events.z, 20", "otf2/halo, traces/1.evt, 40"})
  void aMissingRankFileIsNamedAndTheRestIsIncomplete(String archive, String file, int sends)
      throws IOException {
    Files.delete(copy(sample(archive)).resolve(file));
    RunView run = REPLAY.load(folder);

    Summary summary = Summary.of(run);
    assertThat(summary.status()).isEqualTo("incomplete");
    assertThat(summary.anomalies().get(0).kind()).isEqualTo("missing_file");
    assertThat(summary.anomalies().get(0).firstPosition()).contains(file.replace(".z", ""));
    assertThat(List.of(summary.messages(), summary.unmatchedSends(), summary.unmatchedReceives()))
        .containsExactly(2L * sends, (long) sends, (long) sends);
    String whole = sends + "," + sends;
    assertThat(columns(run, "ranks", "sent_messages received_messages"))
        .containsExactly(whole, "0,0", whole, whole);
  }

  @ParameterizedTest
  @CsvSource({"otf/ring, ring.2.events.z, 20", "otf2/halo, traces/1.evt, 40"})
  void aCutOffRankFileIsNamedAndKeepsItsFirstPart(String archive, String file, long sends)
      throws IOException {
    Path cut = copy(sample(archive)).resolve(file);
    byte[] bytes = Files.readAllBytes(cut);
    Files.write(cut, Arrays.copyOf(bytes, bytes.length / 2));
    RunView run = REPLAY.load(folder);

    Summary summary = Summary.of(run);
    assertThat(summary.status()).isEqualTo("incomplete");
    assertThat(summary.anomalies().get(0).kind()).isEqualTo("cut_off");
    assertThat(summary.anomalies().get(0).firstPosition()).contains(file);
    List<Row> ranks = Replay.rows(run, "ranks");
    assertThat(ranks.get(0).integer("sent_messages")).isEqualTo(sends);
    assertThat(ranks.get(1).integer("sent_messages")).isBetween(1L, sends - 1);
  }

  @Test
  void oneSidedTransfersHaveTheirOwnTable() throws Exception {
    Path headers = Path.of("/usr/include/open-trace-format");
    Fixtures.requireTool("gcc");
    assumeTrue(Files.exists(headers), "needs the OTF library: " + headers);
    Path source = Fixtures.ROOT.resolve("ingest/src/test/resources/writers/otf_cases.c");
    Fixtures.run(
        folder, "gcc", "-I" + headers, "" + source.toAbsolutePath(), "-lopen-trace-format");
    Fixtures.run(folder, "./a.out", ".", "short");
    RunView run = REPLAY.load(folder.resolve("cases.otf"));

    assertThat(columns(run, "transfers", "origin target kind transfers bytes"))
        .containsExactly("größe,größe (2),put,1,61", "größe (2),größe,get,1,62");
    assertThat(columns(run, "overall", "sent_messages sent_bytes")).containsExactly("2,300");
  }

  @Test
  void whileARunGoesOnSendsInFlightCountAsSent() {
    List<Summary> seen = new ArrayList<>();
    BatchSink watched =
        Tap.behind(
            REPLAY,
            () -> {
              RunView run = REPLAY.runs().open("live");
              Summary summary = Summary.of(run);
              long sends = summary.messages() + summary.unmatchedSends();
              assertThat(
                      List.of(
                          sum(run, "ranks", "sent_messages"),
                          sum(run, "injection", "sent_messages"),
                          sum(run, "sizes", "messages")))
                  .containsOnly(sends);
              seen.add(summary);
            });
    Replay.trace(sample("otf2/halo")).read("live", watched, 50);

    assertThat(seen).anyMatch(summary -> summary.sendsInFlight() > 0);
    assertThat(seen.get(seen.size() - 1).messages()).isEqualTo(4 * 40);
  }

  private static long sum(RunView run, String table, String column) {
    return Replay.rows(run, table).stream().mapToLong(row -> row.integer(column)).sum();
  }

  private Path copy(Path archive) throws IOException {
    try (Stream<Path> files = Files.walk(archive)) {
      for (Path file : files.filter(Files::isRegularFile).toList()) {
        Path copy = folder.resolve(archive.relativize(file));
        Files.createDirectories(copy.getParent());
        Files.copy(file, copy);
      }
    }
    return folder;
  }
}
