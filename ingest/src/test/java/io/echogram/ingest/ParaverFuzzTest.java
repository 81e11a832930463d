package io.echogram.ingest;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.code_intelligence.jazzer.junit.FuzzTest;
import io.echogram.ingest.archive.Part;
import io.echogram.ingest.trace.TraceReader;
import io.echogram.schemas.BadInputException;
import io.echogram.testsupport.Fixtures;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.provider.MethodSource;

/** Runs its seeds by default, and fuzzes with {@code JAZZER_FUZZ=1}. */
class ParaverFuzzTest {
  private static final String ODD =
      "0 1 2 3 -1 12 x 99999999999999999999 9223372036854775807 2147483648 30000000 30000100 1000"
          + " 40000004 40000018 50000001 50000002 50100004 60000018 60000019 70000001";

  @TempDir static Path folder;

  /** A .prv and its .pcf, with a form feed between them. */
  static Stream<byte[]> seeds() throws IOException {
    String prv = Files.readString(Fixtures.sample("paraver/late.prv"));
    String pcf = Files.readString(Fixtures.sample("paraver/late.pcf"));
    return Stream.of(
            prv, prv.replace("(1:1,", "(2:1,").replace("\nc:", "\n#:CUTTER:\ni:1:2:1:1:1:2\nc:"))
        .map(each -> (each + '\f' + pcf).getBytes(UTF_8));
  }

  @MethodSource("seeds")
  @FuzzTest(maxDuration = "45s")
  void anyBytesAreRefusedInOneLineOrPassTheRecorder(byte[] bytes) throws IOException {
    read(new String(Objects.requireNonNullElse(bytes, new byte[0]), UTF_8));
  }

  @Test
  void soAreTracesWithOddNumbersAndLostLines() throws IOException {
    Random random = new Random(35);
    List<String> odd = List.of(ODD.split(" "));
    for (byte[] seed : seeds().toList()) {
      for (int round = 0; round < 100; round++) {
        List<String> lines = new ArrayList<>(new String(seed, UTF_8).lines().toList());
        for (int edit = random.nextInt(8); edit >= 0; edit--) {
          int at = random.nextInt(lines.size());
          StringBuilder line = new StringBuilder(lines.remove(at));
          List<MatchResult> numbers = Pattern.compile("\\d+").matcher(line).results().toList();
          if (!numbers.isEmpty() && random.nextInt(4) > 0) {
            MatchResult number = numbers.get(random.nextInt(numbers.size()));
            line.replace(number.start(), number.end(), odd.get(random.nextInt(odd.size())));
            lines.add(at, line.toString());
          }
        }
        read(String.join("\n", lines));
      }
    }
  }

  private static void read(String both) throws IOException {
    String[] files = (both + '\f').split("\f", -1);
    Path prv = Files.writeString(folder.resolve("t.prv"), files[0]);
    Files.writeString(folder.resolve("t.pcf"), files[1]);
    try (TraceReader reader = Formats.open(prv, 1, Part.WHOLE)) {
      Recorded.read(reader);
    } catch (BadInputException refusal) {
      assertThat(refusal.getMessage()).startsWith(folder.toString()).doesNotContain("\n");
    }
  }
}
