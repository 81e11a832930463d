package io.echogram.cli.diagnosis;

import static org.assertj.core.api.Assertions.assertThat;

import io.echogram.cli.Replay;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A replay gives like messages their mean time, so it misses a run in which they differ much. */
class RoughGainsTest {
  private static final long MILLISECOND = 1_000_000;

  @TempDir Path folder;

  @Test
  void gainsFromAReplayThatIsFarOffSaySo() throws IOException {
    assertThat(notes(1000 * MILLISECOND))
        .singleElement()
        .asString()
        .matches("With no change, the replay is off by \\d+%, so these gains are rough\\.");
  }

  @Test
  void othersHaveNoNote() throws IOException {
    assertThat(notes(MILLISECOND)).containsExactly("");
  }

  /** Those of the fixes for a ping-pong whose later messages take a millisecond. */
  private List<String> notes(long firstTakes) throws IOException {
    StringBuilder lines = new StringBuilder();
    long sentBefore = 0;
    long sent = 0;
    for (int message = 0; message < 20; message++) {
      long received = sent + (message == 0 ? firstTakes : MILLISECOND);
      lines.append(
          """
          {"type": "enter", "time_ns": %1$s, "rank": "%3$s", "function": "MPI_Send"}
          {"type": "send", "time_ns": %1$s, "rank": "%3$s", "peer": "%4$s", "bytes": 8}
          {"type": "leave", "time_ns": %1$s, "rank": "%3$s"}
          {"type": "enter", "time_ns": %5$s, "rank": "%4$s", "function": "MPI_Recv"}
          {"type": "receive", "time_ns": %2$s, "rank": "%4$s", "peer": "%3$s"}
          {"type": "leave", "time_ns": %2$s, "rank": "%4$s"}
          """
              .formatted(sent, received, "r" + message % 2, "r" + (message + 1) % 2, sentBefore));
      sentBefore = sent;
      sent = received;
    }
    try (Replay replay = new Replay()) {
      Path trace = Files.writeString(folder.resolve("pings.jsonl"), lines);
      return Replay.rows(replay.load(trace), "fixes").stream()
          .map(row -> row.text("note"))
          .toList();
    }
  }
}
