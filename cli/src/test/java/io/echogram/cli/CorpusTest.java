package io.echogram.cli;

import static io.echogram.testsupport.Fixtures.corpus;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.echogram.analysis.run.RunView;
import io.echogram.analysis.run.Summary;
import io.echogram.server.table.Row;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Traces with known answers, all in the same stores, though every one starts at time 0. */
class CorpusTest {
  private static final Replay REPLAY = new Replay(3, 500, 1000);

  @AfterAll
  static void close() {
    REPLAY.close();
  }

  @ParameterizedTest
  @CsvSource({
    "paje/smpi_example.trace, paje/smpi_example",
    "paje/pajeng_links.trace, paje/pajeng_links",
    "smpi/nonblocking.trace, smpi/nonblocking",
    "smpi/nonblocking_basic.trace, smpi/nonblocking",
    "smpi/nonblocking_grouped.trace, smpi/nonblocking",
    "smpi/nonblocking_resource.trace, smpi/nonblocking",
    "smpi/late_sender.trace, smpi/late_sender",
    "smpi/pingpong.trace, smpi/pingpong",
    "smpi/sendrecv_ring.trace, smpi/sendrecv_ring",
    "smpi/sendrecv_mixed.trace, smpi/sendrecv_mixed",
    "smpi/any_source.trace, smpi/any_source",
    "smpi/any_tag.trace, smpi/any_tag",
    "smpi/persistent.trace, smpi/persistent",
    "otf/lulesh_8p, otf/lulesh_8p",
    "otf2/ping_pong, otf2/ping_pong",
    "otf2/ping_pong_papi/traces.otf2, otf2/ping_pong_papi",
    "otf2/stencil4d_32, otf2/stencil4d_32"
  })
  void givesItsKnownLinksWithNothingUnmatched(String trace, String answer) {
    RunView run = REPLAY.load(corpus(trace));

    KnownLinks.assertSame(Replay.csv(run, "links"), corpus(answer + ".links.csv"));
    assertThat(Replay.rows(run, "unmatched")).isEmpty();
    assertThat(Summary.of(run).status()).isEqualTo("complete");
  }

  @Test
  void eztraceGivesItsLinksAndNamesTheMergeMarkersInIt() throws IOException {
    Path trace = corpus("paje/eztrace1.trace");
    RunView run = REPLAY.load(trace);

    KnownLinks.assertSame(Replay.csv(run, "links"), corpus("paje/eztrace1.links.csv"));
    List<String> lines = Files.readAllLines(trace);
    int marker =
        lines.indexOf(
                lines.stream().filter(line -> line.startsWith("<<<<<<<")).findFirst().orElseThrow())
            + 1;
    assertThat(Summary.of(run).anomalies().get(0).firstPosition())
        .endsWith("eztrace1.trace:" + marker);
  }

  @Test
  void theOtherPajeTracesAreReadAndHaveNoMessages() throws IOException {
    try (Stream<Path> files = Files.list(corpus("paje"))) {
      List<Path> traces =
          files
              .filter(file -> file.getFileName().toString().matches("pajeng_(?!links).*trace"))
              .toList();
      assertThat(traces).hasSize(12);
      for (Path trace : traces) {
        Summary summary = Summary.of(REPLAY.load(trace));
        assertThat(summary.messages()).as("%s", trace).isZero();
        assertThat(summary.status()).as("%s", summary).isEqualTo("complete");
      }
    }
  }

  @ParameterizedTest
  @CsvSource({"nonblocking_internals, 24, 0, 0", "sendrecv_chain, 3, 3, 3", "polling, 0, 3, 0"})
  void endsThatSimGridLeftOutAreListedWithThatReason(
      String name, long messages, long sends, long receives) {
    RunView run = REPLAY.load(corpus("smpi/" + name + ".trace"));

    Summary summary = Summary.of(run);
    assertThat(List.of(summary.messages(), summary.unmatchedSends(), summary.unmatchedReceives()))
        .containsExactly(messages, sends, receives);
    assertThat(Replay.rows(run, "unmatched"))
        .hasSize((int) (sends + receives))
        .allSatisfy(end -> assertThat(end.text("reason")).contains("SimGrid"));
  }

  @Test
  void repairedMessagesAreMarked() {
    assertThat(Replay.rows(REPLAY.load(corpus("smpi/any_source.trace")), "messages"))
        .extracting(message -> message.text("repair"))
        .containsOnly("any_source");
    assertThat(Replay.rows(REPLAY.load(corpus("smpi/nonblocking.trace")), "messages"))
        .extracting(message -> message.text("repair"))
        .containsOnly("");
  }

  @Test
  void aTraceWithoutSizesHasUnknownBytesAndNamesTheOption() {
    Summary summary = Summary.of(REPLAY.load(corpus("paje/smpi_example.trace")));

    assertThat(summary.bytes()).isNull();
    assertThat(summary.anomalies())
        .anySatisfy(a -> assertThat(a.remedy()).contains("tracing/smpi/display-sizes"));
  }

  @Test
  void receivesStampedBeforeTheirSendsAreKeptAndCounted() {
    RunView run = REPLAY.load(corpus("otf/lulesh_8p"));

    List<Row> messages = Replay.rows(run, "messages");
    assertThat(messages).hasSize(2216);
    assertThat(messages.stream().filter(m -> m.nanos("received_s") < m.nanos("sent_s")))
        .hasSize(414);
    assertThat(Summary.of(run).anomalies())
        .filteredOn(a -> a.kind().equals("receive_before_send"))
        .extracting(Summary.Noted::count)
        .containsExactly(414L);
  }

  @ParameterizedTest
  @CsvSource({"paje/smpi_example", "paje/pajeng_links", "smpi/nonblocking", "smpi/pingpong"})
  void aTraceSavedOnWindowsGivesTheSame(String name, @TempDir Path folder) throws IOException {
    String text = Files.readString(corpus(name + ".trace"));
    Path saved =
        Files.write(
            folder.resolve("saved.trace"),
            ("\uFEFF" + text.replace("\n", "\r\n\r\n")).getBytes(UTF_8));

    KnownLinks.assertSame(Replay.csv(REPLAY.load(saved), "links"), corpus(name + ".links.csv"));
  }
}
