package io.echogram.cli;

import static java.nio.file.StandardOpenOption.APPEND;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.echogram.testsupport.Fixtures;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Growing traces through ingest --follow, and the updates that a client gets of them. */
class FollowIT {
  /** Rank a is in "write" inside "solve", and has a message on its way to b. */
  private static final String START =
      define("PajeDefineContainerType 0", "Name", "Type")
          + define("PajeDefineStateType 1", "Name", "Type")
          + define("PajeDefineLinkType 2", "Name", "Type", "StartContainerType", "EndContainerType")
          + define("PajeCreateContainer 3", "Time", "Name", "Type", "Container")
          + define("PajePushState 4", "Time", "Type", "Container", "Value")
          + define("PajeStartLink 5", "Time", "Type", "Container", "Value", "StartContainer", "Key")
          + define("PajeEndLink 6", "Time", "Type", "Container", "Value", "EndContainer", "Key")
          + """
          0 P 0
          1 S P
          2 L 0 P P
          3 0 a P 0
          3 0 b P 0
          4 1 S a solve
          4 2 S a write
          5 2 L 0 m a 1
          6 3 L 0 m b 1
          5 4 L 0 m a 22
          """;

  private final Api api = SharedServer.get().api();
  @TempDir Path folder;

  @Test
  void aFileThatAppearsLateShowsAsItGrowsAndASignalLeavesOutItsHalfLine() throws IOException {
    Path file = folder.resolve("follow-grows.trace");
    try (Echogram ingest = follow(file)) {
      ingest.awaitOutput("Waiting for");
      Files.writeString(file, START + "6 5 L 0 m b 2");
      try (Updates first = new Updates(api, "follow-grows")) {
        JsonNode event =
            first.until(e -> e.get("in_flight").size() == 1 && e.get("current").size() == 2);
        assertThat(event.at("/in_flight/0/time_s").asDouble()).isEqualTo(4);
        assertThat(event.at("/throughput/0/messages").asInt()).isEqualTo(1);
        assertThat(event.get("unmatched_receives").asInt()).isZero();
      }
      Echogram.await("a's call", () -> api.text(current()).contains("write"));
      assertThat(api.text(current()).lines().skip(1))
          .containsExactly("a,write,2.000000000,2.000000000,S,,,,", "b,,,,,,,,");

      try (Updates second = new Updates(api, "follow-grows")) {
        Files.writeString(file, "2\n5 6 L 0 m a 33\n6 7 L 0 m b 3", APPEND);
        second.until(e -> e.get("messages").asInt() == 2);
        ingest.process().destroy();
        assertThat(ingest.awaitExit()).isZero();
        JsonNode last = second.last();
        assertThat(last.get("unmatched_receives").asInt()).isZero();
        assertThat(last.at("/anomalies/0/detail").asText()).contains("within a line");
      }
    }
  }

  @Test
  void aFifoEndsWithItsWriterAndAFinishedRunGivesOneEvent() throws Exception {
    Fixtures.run(folder, "mkfifo", "follow-fifo");
    try (Echogram ingest = follow(folder.resolve("follow-fifo"), "--wait")) {
      ingest.awaitOutput("Following");
      Files.writeString(folder.resolve("follow-fifo"), START);
      assertThat(ingest.awaitExit()).isZero();
      assertThat(ingest.out()).contains("with 1 message");
    }
    api.awaitEnd("follow-fifo");
    try (Updates updates = new Updates(api, "follow-fifo")) {
      assertThat(updates.next().get("status").asText()).isEqualTo("complete");
      assertThat(updates.next()).isNull();
    }
    String path = Api.run("follow-fifo") + "/updates";
    assertThat(api.send("GET", path, "Last-Event-ID", "end").statusCode()).isEqualTo(204);
  }

  @Test
  void anIdleFileEndsAsTheSameRunAsItsReplay() {
    Path trace = Fixtures.sample("mixed.trace").toAbsolutePath();
    SharedServer.get().load("follow-idle", trace);
    try (Echogram ingest = follow(trace, "--idle-timeout=50ms", "--run=follow-idle")) {
      assertThat(ingest.awaitExit()).as(ingest.err()).isZero();
      assertThat(ingest.out()).contains("already has this trace");
    }
  }

  @Test
  void aTruncatedFileKeepsWhatWasRead() throws IOException {
    Path file = Files.writeString(folder.resolve("follow-cut.trace"), START);
    try (Echogram ingest = follow(file);
        Updates updates = new Updates(api, "follow-cut")) {
      updates.until(event -> event.get("messages").asInt() == 1);
      Files.writeString(file, "");

      assertThat(ingest.awaitExit()).isEqualTo(2);
      assertThat(ingest.err()).contains("truncated");
      JsonNode last = updates.last();
      assertThat(last.get("status").asText()).isEqualTo("incomplete");
      assertThat(last.get("messages").asInt()).isEqualTo(1);
    }
  }

  @Test
  void updatesOfNoRunAreAProblem() {
    var answer = api.send("GET", Api.run("follow-none") + "/updates");

    assertThat(answer.statusCode()).isEqualTo(404);
    assertThat(answer.headers().firstValue("Content-Type")).hasValue("application/problem+json");
    assertThat(api.json("/api/v1/openapi.json").get("paths").has("/api/v1/runs/{run}/updates"))
        .isTrue();
  }

  private Echogram follow(Path file, String... more) {
    Stream<Object> words =
        Stream.of("ingest", file, "--follow", "--bootstrap-servers", SharedServer.get().kafka());
    return Echogram.start(folder, Stream.concat(words, Stream.of(more)).toArray());
  }

  private static String current() {
    return Api.run("follow-grows") + "/current?format=csv";
  }

  private static String define(String event, String... fields) {
    StringBuilder text = new StringBuilder("%EventDef " + event + "\n");
    for (String field : fields) {
      text.append("% ").append(field).append(field.equals("Time") ? " date\n" : " string\n");
    }
    return text + "%EndEventDef\n";
  }
}
