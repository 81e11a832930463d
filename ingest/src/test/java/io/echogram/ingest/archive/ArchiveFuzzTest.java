package io.echogram.ingest.archive;

import static org.assertj.core.api.Assertions.assertThat;

import com.code_intelligence.jazzer.junit.FuzzTest;
import io.echogram.ingest.ListeningSink;
import io.echogram.ingest.Recorded;
import io.echogram.ingest.trace.TraceReader;
import io.echogram.schemas.BadInputException;
import io.echogram.schemas.Limits;
import io.echogram.testsupport.Fixtures;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Random;
import java.util.stream.Stream;
import java.util.zip.DataFormatException;
import java.util.zip.Inflater;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * An input is an edit of a sample: a byte that picks the file and whether to cut, insert or
 * overwrite, two bytes of offset, and what to write there. Whole files as inputs would all cover
 * the same code and be discarded. After any edit the archive is refused or read. JAZZER_FUZZ=1
 * searches for more.
 */
class ArchiveFuzzTest {
  private static final String[] OTF = {
    "ring.otf", "ring.0.def", "ring.1.events", "ring.2.events.z"
  };
  private static final String[] OTF2 = {
    "traces.otf2", "traces.def", "traces/0.evt", "traces/0.def"
  };

  @TempDir static Path folder;

  @BeforeAll
  static void copySamples() throws IOException, DataFormatException {
    Archives.copy(Fixtures.sample("otf/ring"), folder);
    Archives.copy(Fixtures.sample("otf2/halo"), folder);
    for (String name : new String[] {OTF[1], OTF[2]}) {
      Inflater inflater = new Inflater();
      inflater.setInput(Files.readAllBytes(folder.resolve(name + ".z")));
      byte[] text = new byte[1 << 16];
      Files.write(folder.resolve(name), Arrays.copyOf(text, inflater.inflate(text)));
      inflater.end();
    }
  }

  static Stream<byte[]> edits() {
    Random random = new Random(1);
    return Stream.generate(
            () -> {
              byte[] edit = new byte[4 + random.nextInt(8)];
              random.nextBytes(edit);
              return edit;
            })
        .limit(60);
  }

  @MethodSource("edits")
  @FuzzTest(maxDuration = "40s")
  void anyOtf(byte[] input) throws IOException {
    readWith(OTF, input);
  }

  @MethodSource("edits")
  @FuzzTest(maxDuration = "40s")
  void anyOtf2(byte[] input) throws IOException {
    readWith(OTF2, input);
  }

  private static byte[] edited(byte[] original, byte[] edit) {
    int at = (((edit[1] & 0xff) << 8) | (edit[2] & 0xff)) % original.length;
    int end = at + edit.length - 3;
    int resume =
        switch (edit[0] & 12) {
          case 0 -> original.length;
          case 4 -> at;
          default -> Math.min(end, original.length);
        };
    byte[] edited = Arrays.copyOf(original, end + original.length - resume);
    System.arraycopy(edit, 3, edited, at, end - at);
    System.arraycopy(original, resume, edited, end, original.length - resume);
    return edited;
  }

  private static void readWith(String[] names, byte[] input) throws IOException {
    if (input == null || input.length < 3) {
      return;
    }
    Path file = folder.resolve(names[input[0] & 3]);
    byte[] original = Files.readAllBytes(file);
    Files.write(file, edited(original, input));
    try {
      Path anchor = folder.resolve(names[0]);
      if (Archives.recognise(anchor).isEmpty()) {
        return;
      }
      ListeningSink sink = Archives.read(anchor);
      assertThat(sink.ends)
          .allMatch(end -> end.peer >= 0 && end.peer < sink.containers.size())
          .allMatch(end -> Math.abs(end.time) <= Limits.TIME_NS);
      try (TraceReader reader = Archives.open(anchor)) {
        Recorded.read(reader);
      }
    } catch (BadInputException refusal) {
      assertThat(refusal).hasMessageStartingWith(folder.toString());
    } finally {
      Files.write(file, original);
    }
  }
}
