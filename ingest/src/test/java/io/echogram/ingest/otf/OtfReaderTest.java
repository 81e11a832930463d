package io.echogram.ingest.otf;

import static io.echogram.ingest.archive.Archives.messages;
import static io.echogram.ingest.archive.Archives.oddities;
import static io.echogram.ingest.archive.Archives.read;
import static java.nio.charset.StandardCharsets.UTF_8;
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
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.zip.DeflaterOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class OtfReaderTest {
  @TempDir Path folder;

  @Test
  void compressedLuleshHasItsKnownLinksAndOtfprintsCount() throws IOException {
    ListeningSink sink = read(Fixtures.corpus("otf/lulesh_8p"));
    Archives.assertLinks(sink, Fixtures.corpus("otf/lulesh_8p.links.csv"));
    // otfprint shows the events only once the files are inflated, and then 93,184 of them.
    assertThat(sink.description)
        .containsEntry("events", "93184")
        .containsEntry("creator", "VampirTrace 5.14.4");
    assertThat(sink.collectives).hasSize(168);
    assertThat(sink.groups).hasSize(12);
    assertThat(sink.variables).hasSize(4).contains("PAPI_FP_OPS");
    assertThat(sink.worldRanks).containsEntry(sink.containers.indexOf("Process 7"), 7);
    assertThat(oddities(sink)).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"short", "long"})
  void processesAndThreadsShareAStream(String spelling) throws Exception {
    Path archive = Archives.write(folder, "otf_cases", spelling);
    ListeningSink sink = read(archive);
    assertThat(sink.containers).containsExactly("größe", "größe (2)");
    assertThat(messages(sink))
        .containsExactly(
            new Message("größe", "größe (2)", 5, 200, 1020, 1020),
            new Message("größe", "größe (2)", 5, 100, 1010, 1040));
    assertThat(sink.collectives)
        .containsExactly(
            new Collective(0, 0, 0, "MPI_Bcast", 1, 1050, 1075, 0, 64, true),
            new Collective(1, 1, 0, "MPI_Bcast", 1, 1050, 1060, 64, 0, true));
    assertThat(sink.transfers)
        .containsExactly(new Transfer(0, 1, "put", 61, 1080), new Transfer(1, 0, "get", 62, 1090));
    assertThat(sink.readings).containsExactly(new Reading(0, 0, 1110, 2.5));
    assertThat(sink.sites).containsExactly(new Site("solve", "solver.c:42"));
    assertThat(sink.groups).extracting(ListeningSink.Group::name).endsWith("empty");
    assertThat(sink.anomalies)
        .hasSize(6)
        .allMatch(noted -> noted.detail().startsWith("comments: 1, file I/O: 3, no-ops: 1"));
    // The program writes 20 events.
    assertThat(sink.description).containsEntry("events", "20");
  }

  @Test
  void oldFieldKeywordsAreUnderstood() throws IOException {
    write(
        "1:1,2\n",
        "DP1N\"p\"\nDP2N\"t\"P1\nDSF1N\"a.c\"\nDS1F1L10\nDF1G0N\"f\"S1\nDCO1N\"MPI_Barrier\"T1\n",
        "5\n*2\nE1\nCOP1C0RT0S0R0D2\n8\nL1\n");
    ListeningSink sink = read(folder);
    assertThat(sink.containers).containsExactly("p");
    assertThat(sink.sites).containsExactly(new Site("f", "a.c:16"));
    assertThat(sink.collectives)
        .extracting(Collective::operation, Collective::start, Collective::end)
        .containsExactly(tuple("MPI_Barrier", 5000L, 7000L));
  }

  @Test
  void lineEndsByteOrderMarksAndBlankLinesChangeNothing() throws Exception {
    Path archive = Archives.write(folder, "otf_cases", "long");
    ListeningSink clean = read(archive);
    for (String name : new String[] {"cases.otf", "cases.0.def", "cases.1.events"}) {
      Path file = archive.resolve(name);
      Files.writeString(file, "\ufeff" + Files.readString(file).replace("\n", "\r\n \t\r\n"));
    }
    assertThat(read(archive)).usingRecursiveComparison().isEqualTo(clean);
  }

  @Test
  void missingAndCutOffFilesAreNamedAndTheRestIsRead() throws IOException {
    Archives.copy(Fixtures.sample("otf/ring"), folder);
    Files.delete(folder.resolve("ring.1.events.z"));
    Path cut = folder.resolve("ring.2.events.z");
    Files.write(cut, Arrays.copyOf(Files.readAllBytes(cut), 400));
    ListeningSink sink = read(folder);
    assertThat(oddities(sink))
        .anyMatch(n -> n.kind().equals("missing_file") && n.detail().contains("ring.1.events"))
        .anyMatch(n -> n.kind().equals("cut_off") && n.detail().contains("ring.2.events.z"));
    assertThat(messages(sink)).filteredOn(m -> m.sender().equals("Process 2")).hasSize(20);
  }

  @ParameterizedTest
  @CsvSource({
    "1|*1|S1L8T0C1, t.1.events:3: the file is cut off",
    "1|*1|PB|, a process begins in it and does not end",
    "1|*1|S1L8C1|, t.1.events:3: the record has no field T",
    "2|*1|1|, a time is earlier",
    "1|*1|S9L8T0C1|, process 9 is not defined"
  })
  void damageIsReportedWithItsCause(String events, String cause) throws IOException {
    write("1:1\n", "DP1\n", events.replace('|', '\n'));
    assertThat(oddities(read(folder)))
        .singleElement()
        .extracting(Noted::detail)
        .asString()
        .contains(cause);
  }

  @ParameterizedTest
  @CsvSource({"i4|1:1|, DP1|, IOFSL", "1:1|, DP1NM\"p|, t.0.def:1", "1:1|, DP1|DTR0|, 0 ticks"})
  void whatCannotBeReadIsRefusedByName(String master, String definitions, String cause)
      throws IOException {
    write(master.replace('|', '\n'), definitions.replace('|', '\n'), "");
    assertThatThrownBy(() -> OtfReader.recognise(folder, Part.WHOLE))
        .isInstanceOf(BadInputException.class)
        .hasMessageContaining(cause);
  }

  @Test
  void aCompressionBombIsRefused() throws IOException {
    write("1:1\n", "DP1\nDTRG0T1\n", "");
    Files.delete(folder.resolve("t.1.events"));
    byte[] line = ("#" + " ".repeat(1 << 20) + "\n").getBytes(UTF_8);
    try (OutputStream out =
        new DeflaterOutputStream(Files.newOutputStream(folder.resolve("t.1.events.z")))) {
      for (int i = 0; i < 70; i++) {
        out.write(line);
      }
    }
    assertThatThrownBy(() -> read(folder))
        .isInstanceOf(BadInputException.class)
        .hasMessageContaining("t.1.events.z: inflates to more than 500 times");
  }

  @Test
  void otherTextIsNotTakenForAMaster() throws IOException {
    Files.writeString(folder.resolve("run.log"), "12:30 started\n");
    assertThat(OtfReader.recognise(folder, Part.WHOLE)).isEmpty();
  }

  private void write(String master, String definitions, String events) throws IOException {
    Files.writeString(folder.resolve("t.otf"), master);
    Files.writeString(folder.resolve("t.0.def"), definitions);
    Files.writeString(folder.resolve("t.1.events"), events);
  }
}
