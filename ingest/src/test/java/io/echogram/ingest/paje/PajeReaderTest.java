package io.echogram.ingest.paje;

import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.echogram.ingest.Formats;
import io.echogram.ingest.ListeningSink;
import io.echogram.ingest.archive.Part;
import io.echogram.ingest.trace.TraceReader;
import io.echogram.schemas.BadInputException;
import io.echogram.schemas.Limits;
import io.echogram.testsupport.Fixtures;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PajeReaderTest {
  @TempDir Path folder;

  private static String sample(String name) throws IOException {
    return Files.readString(Fixtures.sample(name));
  }

  /** SimGrid's header, a container type P with a state, a variable and an event, and a P. */
  private static String small(String events) throws IOException {
    return sample("deadlock.trace").replaceAll("(?m)^[^%].*\n", "")
        + "0 P 0 Process\n2 S P State\n1 V P Load red\n3 E P Event\n6 0 p P 0 \"узел 一\"\n"
        + events;
  }

  static ListeningSink read(byte[] bytes, int bytesPerRead) throws IOException {
    ListeningSink sink = new ListeningSink();
    var in =
        new ByteArrayInputStream(bytes) {
          @Override
          public synchronized int read(byte[] into, int offset, int length) {
            return super.read(into, offset, Math.min(length, bytesPerRead));
          }
        };
    new PajeReader("t", in, 1_000_000_000, () -> 0).read(sink);
    return sink;
  }

  private static ListeningSink read(String text) throws IOException {
    return read(text.getBytes(UTF_8), 1 << 20);
  }

  private static ListeningSink read(Path file) throws IOException {
    ListeningSink sink = new ListeningSink();
    try (TraceReader reader = Formats.open(file, 1_000_000_000, Part.WHOLE)) {
      reader.read(sink);
    }
    return sink;
  }

  static List<?> heard(ListeningSink sink) {
    var ends = sink.ends.stream().map(e -> List.of(e.time, e.peer, e.tag, e.bytes, e.skip));
    return List.of(
        sink.description, sink.containers, sink.sites, sink.calls, ends.toList(), kinds(sink));
  }

  private static List<String> kinds(ListeningSink sink) {
    return sink.anomalies.stream().map(ListeningSink.Noted::kind).toList();
  }

  @Test
  void howAFileIsSavedOrArrivesChangesNothing() throws IOException {
    String clean = sample("mixed.trace");
    for (String saved :
        List.of(
            clean.replace("\n", "\r\n"),
            clean.replace("\n", "\r"),
            "\uFEFF" + clean,
            "\n" + clean.replace("\n", " \t\n\n"),
            clean.replaceAll("(?m)^(\\d+) ", " $1\t"),
            clean.replace("PajePush", "pajepush").replace("Time date", "TIME DATE"),
            clean.replace("EventDef", "eventdef"),
            clean.strip())) {
      assertThat(heard(read(saved.getBytes(UTF_8), 1))).isEqualTo(heard(read(clean)));
    }
  }

  @ParameterizedTest
  @CsvSource({
    "1700000000.123456789,1700000000123456789", "1.8265400000000e-01,182654000", "-.5,-500000000",
    "2,2000000000", "0.0000000015,2", "1e-999999999,0"
  })
  void timesAreExact(String written, long nanos) throws IOException {
    assertThat(read(small("8 " + written + " V p 1\n")).readings.get(0).time()).isEqualTo(nanos);
  }

  @Test
  void statesVariablesAndEventsAreResolved() throws IOException {
    ListeningSink sink =
        read(
            small(
                "12 1 S p a\n12 2 State \"узел 一\" b\n11 3 S p c\n14 4 S p\n"
                    + "9 1 V p 5\n10 2 V p 1.5\n8 3 V p 1e3\n17 4 E p ping"));
    assertThat(sink.containers).containsExactly("узел 一");
    assertThat(sink.calls.stream().map(c -> sink.sites.get(c.site()).function() + c.end() / 1e9))
        .containsExactly("b3.0", "a3.0", "c4.0");
    assertThat(sink.readings.stream().map(s -> s.value())).containsExactly(5.0, 3.5, 1000.0);
    assertThat(sink.marks).containsExactly("ping");
    assertThat(sink.anomalies).isEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "8 0,5 V p 1|decimal comma",
        "8 1e999999999 V p 1|--time-unit",
        "8 1 V q 1|never created",
        "8 1 S p 1|not defined",
        "8 1 V p|missing",
        "99 1|no event",
        "17 1 E p \"a|quote"
      })
  void damagedLineIsNamedAndReadingGoesOn(String line, String cause) throws IOException {
    ListeningSink sink = read(small(line + "\n8 2 V p 7\n"));
    assertThat(kinds(sink)).containsExactly("damaged_line");
    assertThat(sink.anomalies.get(0).detail()).contains(cause);
    assertThat(sink.readings).hasSize(1);
  }

  @Test
  void everyCutBeforeTheLastRankEndsIsNoticed() throws IOException {
    String whole = sample("deadlock.trace");
    for (int cut = whole.indexOf("%EventDef") + 9; cut < whole.length() - 1; cut++) {
      assertThat(kinds(read(whole.substring(0, cut)))).as("at %s", cut).containsExactly("cut_off");
    }
  }

  @Test
  void whatIsNoTraceIsRefusedWithItsCause() throws IOException {
    assertThatThrownBy(() -> read(folder.resolve("x"))).hasMessageEndingWith("no such file");
    assertThatThrownBy(() -> read("\n")).hasMessageEndingWith("empty");
    assertThatThrownBy(() -> read("\177ELF\2\1\0")).hasMessageContaining("binary");
    assertThatThrownBy(() -> read("a,b\n")).hasMessageContaining("t:1: not a Paje trace");
    for (var charset : List.of(UTF_16, UTF_16LE)) {
      byte[] wide = small("").getBytes(charset);
      assertThatThrownBy(() -> read(wide, 99)).hasMessageContaining("UTF-16");
    }
    for (int length : new int[] {Limits.NAME_CHARS, Limits.LINE_BYTES}) {
      String text = small("12 1 S p x" + "x".repeat(length) + "\n");
      assertThatThrownBy(() -> read(text))
          .isInstanceOf(BadInputException.class)
          .hasMessageContaining("longer than the limit");
    }
  }

  @Test
  void gzipIsReadAsFarAsItGoesButNotWithoutEnd() throws IOException {
    Path file = folder.resolve("t.gz");
    try (OutputStream out = new GZIPOutputStream(Files.newOutputStream(file))) {
      out.write(sample("halo.trace").getBytes(UTF_8));
    }
    assertThat(heard(read(file))).isEqualTo(heard(read(sample("halo.trace"))));
    Files.write(file, Arrays.copyOf(Files.readAllBytes(file), 9000));
    assertThat(kinds(read(file))).containsExactly("cut_off");
    assertThat(read(file).ends).isNotEmpty();
    try (OutputStream out = new GZIPOutputStream(Files.newOutputStream(file))) {
      out.write(small("").getBytes(UTF_8));
      byte[] blank = (" ".repeat(1 << 20) + "\n").getBytes(UTF_8);
      for (int i = 0; i < 70; i++) {
        out.write(blank);
      }
    }
    assertThatThrownBy(() -> read(file)).hasMessageContaining("500 times");
  }

  @Test
  void corpusHasNoDamageButMergeMarkers() throws IOException {
    for (String part : List.of("paje", "smpi")) {
      try (var files = Files.list(Fixtures.corpus(part))) {
        for (Path file : files.filter(f -> f.toString().endsWith(".trace")).toList()) {
          assertThat(kinds(read(file)).stream().filter(k -> k.matches("damaged_line|cut_off")))
              .as("%s", file)
              .hasSize(file.endsWith("eztrace1.trace") ? 3 : 0);
        }
      }
    }
  }
}
