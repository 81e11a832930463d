package io.echogram.ingest.otf2;

import static io.echogram.ingest.archive.Archives.messages;
import static io.echogram.ingest.archive.Archives.oddities;
import static io.echogram.ingest.archive.Archives.read;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import io.echogram.ingest.ListeningSink;
import io.echogram.ingest.ListeningSink.Noted;
import io.echogram.ingest.ListeningSink.Reading;
import io.echogram.ingest.ListeningSink.Site;
import io.echogram.ingest.ListeningSink.Transfer;
import io.echogram.ingest.archive.Archives;
import io.echogram.ingest.archive.Archives.Message;
import io.echogram.ingest.archive.Part;
import io.echogram.ingest.trace.Collective;
import io.echogram.schemas.BadInputException;
import io.echogram.testsupport.Fixtures;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class Otf2ReaderTest {
  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(strings = {"ping_pong", "ping_pong_papi", "stencil4d_32"})
  void theCorpusHasItsKnownLinks(String name) throws IOException {
    Archives.assertLinks(
        read(Fixtures.corpus("otf2/" + name)), Fixtures.corpus("otf2/" + name + ".links.csv"));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "ping_pong",
        "ping_pong_papi",
        "stencil4d_32",
        "collectives",
        "gpu_metrics",
        "eztrace2"
      })
  void theCorpusHasAsManyEventsAsOtf2PrintShows(String name) throws Exception {
    String anchor = name.equals("eztrace2") ? "eztrace_log.otf2" : "traces.otf2";
    assertEventCount(Fixtures.corpus("otf2/" + name).resolve(anchor));
  }

  @Test
  void ezTracesGapsAreReportedAndItsSendsStillShow() throws IOException {
    ListeningSink sink = read(Fixtures.corpus("otf2/eztrace2"));
    // otf2-print shows 19 sends, one of them to MPI_PROC_NULL, and 10 receives.
    assertThat(sink.ends).filteredOn(end -> end.send).hasSize(18);
    assertThat(sink.ends).filteredOn(end -> !end.send).hasSize(10);
    assertThat(sink.omittedReceives.values()).hasSize(4).allMatch(why -> why.contains("EZTrace"));
    assertThat(oddities(sink)).extracting(Noted::kind).contains("recorder_gaps");
  }

  @Test
  void messagesPairByMpisRules() throws Exception {
    ListeningSink sink = read(Archives.write(folder, "otf2_cases"));
    assertThat(messages(sink))
        .containsExactlyInAnyOrder(
            // Completed in the reverse of the order posted.
            new Message("a", "b", 1, 11, 10, 120),
            new Message("a", "b", 1, 12, 20, 110),
            new Message("a", "b", 1, 13, 30, 100),
            // After a cancelled send.
            new Message("a", "b", 2, 22, 50, 140),
            // A split communicator, under mapped ids and a drifting clock.
            new Message("a", "b (2)", 3, 31, 70, 2650),
            new Message("a", "b (2)", 3, 32, 80, 300),
            // An inter-communicator, and MPI_COMM_SELF.
            new Message("a", "b", 4, 41, 90, 150),
            new Message("a", "a", 5, 51, 100, 110));
    assertThat(sink.ends).hasSize(16).anyMatch(end -> end.bytes == 11 && end.posted == 2);
    assertThat(oddities(sink))
        .extracting(Noted::kind)
        .containsExactly("cancelled_request", "cancelled_request");
  }

  @Test
  void collectivesTransfersCountersAndSourcesAreCarried() throws Exception {
    Path archive = Archives.write(folder, "otf2_cases");
    ListeningSink sink = read(archive);
    int a = sink.containers.indexOf("a");
    int c = sink.containers.indexOf("b (2)");
    assertThat(sink.collectives)
        .extracting(
            Collective::operation, Collective::root, Collective::start, Collective::blocking)
        .containsExactly(
            tuple("MPI_Iallreduce", -1, 150L, false), tuple("MPI_Bcast", c, 160L, true));
    assertThat(sink.transfers)
        .containsExactly(
            new Transfer(a, c, "put", 61, 120),
            new Transfer(a, c, "get", 62, 130),
            new Transfer(a, c, "atomic", 16, 140));
    assertThat(sink.readings)
        .containsExactly(new Reading(a, 0, 190, -3000), new Reading(a, 1, 190, 1.25));
    assertThat(sink.sites)
        .containsExactlyInAnyOrder(
            new Site("solve", "solver.c:99"), new Site("größe", "solver.c:11"));
    assertThat(sink.worldRanks).containsEntry(a, 0).containsEntry(c, 2);
    assertEventCount(archive.resolve("cases.otf2"));
  }

  @Test
  void aFileOfSeveralChunksIsReadWhole() throws Exception {
    Path archive = Archives.write(folder, "halo_otf2", "2", "2000");
    assertThat(Files.size(archive.resolve("traces/0.evt"))).isGreaterThan(2 * (256 << 10));
    ListeningSink sink = read(archive);
    assertThat(messages(sink)).hasSize(2 * 2 * 2000);
    assertThat(sink.description).containsEntry("events", "" + 2 * (24 * 2000 + 4 * 200 + 2));
    assertThat(oddities(sink)).isEmpty();
  }

  @Test
  void missingAndCutOffFilesAreNamedAndTheRestIsRead() throws IOException {
    Files.delete(sample("traces/0.evt"));
    Path cut = folder.resolve("traces/1.evt");
    Files.write(cut, Arrays.copyOf(Files.readAllBytes(cut), 1000));
    ListeningSink sink = read(folder);
    assertThat(oddities(sink))
        .anyMatch(n -> n.kind().equals("missing_file") && n.detail().contains("0.evt"))
        .anyMatch(n -> n.kind().equals("cut_off") && n.detail().contains("1.evt"));
    assertThat(messages(sink)).filteredOn(m -> m.sender().equals("MPI Rank 3")).hasSize(20);
    assertThat(sink.omittedReceives).hasSize(2);
  }

  @Test
  void eventsAreNotReadWithoutTheirMappings() throws Exception {
    Archives.copy(Fixtures.corpus("otf2/ping_pong"), folder);
    Files.delete(folder.resolve("traces/1.def"));
    ListeningSink sink = read(folder);
    assertThat(oddities(sink)).singleElement().matches(n -> n.detail().contains("1.def"));
    assertThat(sink.ends).hasSize(16);
  }

  @Test
  void aDamagedLengthEndsOnlyItsFile() throws IOException {
    // After the chunk's header and a time stamp: a send that claims 2^56 bytes.
    patch(sample("traces/0.evt"), 27, 14, 0xff, 0, 0, 0, 0, 0, 0, 0, 1);
    assertThat(oddities(read(folder)))
        .singleElement()
        .matches(n -> n.detail().matches(".*0.evt, byte 37: .*does not fit its chunk"));
  }

  @ParameterizedTest
  @CsvSource({
    "traces.otf2, 28, 2, SIONlib",
    "traces.otf2, 29, 2, zlib",
    "traces.def, 0, 9, header"
  })
  void whatCannotBeReadIsRefusedByName(String file, int at, int value, String cause)
      throws IOException {
    patch(sample(file), at, value);
    assertThatThrownBy(() -> Otf2Reader.recognise(folder, Part.WHOLE))
        .isInstanceOf(BadInputException.class)
        .hasMessageContainingAll(file, cause);
  }

  @Test
  void anAnchorIsKnownByItsContent() throws IOException {
    Files.move(sample("traces.otf2"), folder.resolve("traces.bin"));
    assertThat(messages(read(folder))).hasSize(4 * 2 * 20);
    assertThat(Otf2Reader.recognise(folder.resolve("traces.def"), Part.WHOLE)).isEmpty();
    assertThat(Otf2Reader.recognise(Fixtures.sample("otf/ring"), Part.WHOLE)).isEmpty();
    Files.copy(folder.resolve("traces.bin"), folder.resolve("other.otf2"));
    assertThatThrownBy(() -> Otf2Reader.recognise(folder, Part.WHOLE))
        .hasMessageContaining("2 OTF2 archives");
  }

  private Path sample(String file) throws IOException {
    return Archives.copy(Fixtures.sample("otf2/halo"), folder).resolve(file);
  }

  private static void patch(Path file, int at, int... values) throws IOException {
    byte[] bytes = Files.readAllBytes(file);
    for (int i = 0; i < values.length; i++) {
      bytes[at + i] = (byte) values[i];
    }
    Files.write(file, bytes);
  }

  private void assertEventCount(Path anchor) throws Exception {
    Fixtures.requireTool("otf2-print");
    String printed = Fixtures.run(folder, "otf2-print", anchor.toAbsolutePath().toString());
    long events = printed.lines().filter(line -> line.matches("[A-Z]\\w+ +\\d+ +\\d+.*")).count();
    assertThat(read(anchor).description).containsEntry("events", Long.toString(events));
  }
}
