package io.echogram.ingest;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.code_intelligence.jazzer.junit.FuzzTest;
import io.echogram.ingest.archive.Part;
import io.echogram.ingest.trace.TraceReader;
import io.echogram.schemas.BadInputException;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.provider.MethodSource;

/** Echogram's own two formats. Runs its seeds by default, and fuzzes with {@code JAZZER_FUZZ=1}. */
class OwnFormatsFuzzTest {
  private static final int HEADER = 512;

  @TempDir static Path folder;

  static Stream<byte[]> lines() {
    return Stream.of(
        """
        {"type": "enter", "time_ns": 0, "rank": "a", "function": "MPI_Send"}
        {"type": "send", "time_ns": 10, "rank": "a", "peer": "b", "bytes": 64, "tag": 7, "id": "x"}
        {"type": "leave", "time_ns": 11, "rank": "a"}
        {"type": "receive", "time_ns": 25, "rank": "b", "peer": "a", "tag": 7, "id": "x"}
        {"type": "counter", "time_ns": 25, "rank": "b", "name": "queue", "value": 3}
        """
            .getBytes(UTF_8));
  }

  /** One rank that sends to itself, written from the manual's page on the format. */
  static Stream<byte[]> events() {
    ByteBuffer file = ByteBuffer.allocate(2048).order(ByteOrder.LITTLE_ENDIAN);
    file.put("ECHOGRAM".getBytes(UTF_8))
        .putInt(1)
        .putInt(0)
        .putInt(1)
        .putInt(0)
        .putInt(40, 1)
        .position(HEADER);
    List<String> sites = List.of("MPI_Isend", "MPI_Recv", "MPI_Wait", "MPI_Finalize");
    sites.forEach(
        name ->
            record(
                file,
                1,
                sites.indexOf(name),
                () -> file.put(new byte[32]).put((name + "\0\0\0\0").getBytes(UTF_8))));
    record(
        file,
        2,
        0,
        () ->
            file.putLong(1)
                .putInt(1)
                .putInt(0)
                .putInt(0)
                .putInt(1)
                .putInt(1)
                .put("world\0".getBytes(UTF_8)));
    record(file, 6, 0, () -> {});
    int[][] calls = {{1, 4, 9, 5}, {2, 0, 10, 0}, {6, 0, 10, 5}};
    for (int site = 0; site < calls.length; site++) {
      int[] call = calls[site];
      long time = 10L * site;
      record(
          file,
          3,
          site,
          () ->
              file.putLong(time + 1)
                  .putShort((short) call[0])
                  .putShort((short) call[1])
                  .put(new byte[12])
                  .putLong(8)
                  .putLong(call[3]));
      record(
          file,
          4,
          0,
          () ->
              file.putLong(time + 2)
                  .putShort((short) call[2])
                  .put(new byte[14])
                  .putLong(8)
                  .putLong(call[3]));
    }
    // The receive's ENTER and LEAVE again, each a nanosecond after the record before it.
    record(file, 8, 1 << 7 | 2, () -> {});
    record(file, 8, 1 << 7 | 3, () -> {});
    record(file, 5, 0, () -> file.putLong(30).putLong(40).putInt(2).putInt(3).putLong(5));
    record(file, 3, 3, () -> file.putLong(50));
    record(file, 7, 0, () -> file.putLong(1).put("buffer_modified\0why\0".getBytes(UTF_8)));
    record(file, 4, 0, () -> file.putLong(51));
    return Stream.of(
        Arrays.copyOf(
            file.putLong(24, file.position()).putLong(32, 51).putLong(48, 52).array(),
            file.position()));
  }

  private static void record(ByteBuffer file, int kind, int number, Runnable rest) {
    int start = file.position();
    file.putInt(0).putInt(number);
    rest.run();
    file.position((file.position() + 7) & -8)
        .putInt(start, kind | (((file.position() - start) / 8) << 8));
  }

  private static TraceReader open(byte[] events) throws IOException {
    Files.write(folder.resolve("rank-0.0.events"), events);
    return Formats.open(folder, 1, Part.WHOLE);
  }

  @Test
  void aFolderThatFollowsTheManualIsRead() throws IOException {
    ListeningSink sink = new ListeningSink();
    try (TraceReader reader = open(events().findFirst().orElseThrow())) {
      reader.read(sink);
    }
    assertThat(sink.ends).extracting(end -> end.bytes).containsExactly(8L, 8L, 8L);
  }

  @MethodSource("lines")
  @FuzzTest(maxDuration = "40s")
  void anyJsonLines(byte[] bytes) throws IOException {
    try {
      Recorded.read(
          Formats.text(
              "t",
              new ByteArrayInputStream(Objects.requireNonNullElse(bytes, new byte[0])),
              1,
              () -> 0));
    } catch (BadInputException refusal) {
      assertThat(refusal.getMessage()).startsWith("t:").doesNotContain("\n");
    }
  }

  @MethodSource("events")
  @FuzzTest(maxDuration = "40s")
  void anyCollectorsFile(byte[] bytes) throws IOException {
    try (TraceReader reader = open(Objects.requireNonNullElse(bytes, new byte[0]))) {
      Recorded.read(reader);
    } catch (BadInputException refusal) {
      assertThat(refusal).hasMessageStartingWith(folder.toString());
    }
  }
}
