package io.echogram.ingest.paje;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.code_intelligence.jazzer.junit.FuzzTest;
import io.echogram.ingest.Recorded;
import io.echogram.schemas.BadInputException;
import io.echogram.testsupport.Fixtures;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.util.Arrays;
import java.util.stream.Stream;
import org.junit.jupiter.params.provider.MethodSource;

/** Runs its seeds by default, and fuzzes with {@code JAZZER_FUZZ=1}. */
class PajeFuzzTest {
  static Stream<byte[]> seeds() throws IOException {
    byte[] mixed = Files.readAllBytes(Fixtures.sample("mixed.trace"));
    String deadlock = Files.readString(Fixtures.sample("deadlock.trace"));
    String others = "1 V 1 v red\n3 E 1 e\n9 1e0 V 1 2\n17 1 E 1 x\n15 1 4 0 v 1 k\n11 2 2 1 x\n";
    String plain = deadlock.replaceAll("(?m)^#.*\n", "").replace("MPI_", "");
    return Stream.of(
        Arrays.copyOf(mixed, 8_000),
        Files.readAllBytes(Fixtures.sample("late_sender.trace")),
        (deadlock + others).getBytes(UTF_8),
        (plain + others).getBytes(UTF_8));
  }

  @MethodSource("seeds")
  @FuzzTest(maxDuration = "45s")
  void anyBytesAreRefusedInOneLineOrReadTheSameHoweverTheyArrive(byte[] bytes) throws IOException {
    if (bytes == null) {
      return;
    }
    try {
      assertThat(PajeReaderTest.heard(PajeReaderTest.read(bytes, 61)))
          .isEqualTo(PajeReaderTest.heard(PajeReaderTest.read(bytes, 1 << 20)));
      Recorded.read(new PajeReader("t", new ByteArrayInputStream(bytes), 1_000_000_000, () -> 0));
    } catch (BadInputException refusal) {
      assertThat(refusal.getMessage()).startsWith("t:").doesNotContain("\n");
    }
  }
}
