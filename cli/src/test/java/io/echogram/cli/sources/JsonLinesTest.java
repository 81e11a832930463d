package io.echogram.cli.sources;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.echogram.analysis.run.Query;
import io.echogram.analysis.run.RunView;
import io.echogram.analysis.run.Summary;
import io.echogram.cli.Replay;
import io.echogram.server.report.SummaryText;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.assertj.core.groups.Tuple;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class JsonLinesTest {
  private static final String EXAMPLE =
      """
      {"type": "enter", "time_ns": 0, "rank": "a", "function": "solve"}
      {"type": "send", "time_ns": 1000, "rank": "a", "peer": "b", "bytes": 64, "tag": 7}
      {"type": "leave", "time_ns": 1100, "rank": "a"}
      {"type": "receive", "time_ns": 2500, "rank": "b", "peer": "a", "tag": 7}
      {"type": "counter", "time_ns": 2500, "rank": "b", "name": "queue", "value": 3}
      """;
  private static final List<String> MESSAGE = List.of("a,b,0.000001000,0.000002500,64,7");

  @TempDir Path folder;
  private final Replay replay = new Replay();

  @AfterEach
  void close() {
    replay.close();
  }

  private RunView load(String text) throws IOException {
    return replay.load(Files.writeString(folder.resolve("events.jsonl"), text));
  }

  private static List<String> messages(RunView run) {
    return Replay.lines(
        run, "messages", "sender", "receiver", "sent_s", "received_s", "bytes", "tag");
  }

  static Stream<String> saved() {
    return Stream.of(
        EXAMPLE,
        "\uFEFF" + EXAMPLE,
        EXAMPLE.replace("\n", "\r\n"),
        EXAMPLE.replace("\n", "\r"),
        "\n \n" + EXAMPLE.replace("\n", " \n\n"),
        EXAMPLE.replace(" ", "\t"),
        EXAMPLE.strip(),
        EXAMPLE.replace("{", "\uFEFF{"),
        EXAMPLE.replace("type", "Type").replace("send", "SEND"),
        EXAMPLE.replace("1000", "1e3").replace("64", "64.0"),
        EXAMPLE.replace("}", ", \"id\": null}"));
  }

  @ParameterizedTest
  @MethodSource("saved")
  void aFileGivesItsEventsHoweverItWasSaved(String text) throws IOException {
    RunView run = load(text);
    assertThat(messages(run)).isEqualTo(MESSAGE);
    assertThat(Replay.lines(run, "states", "rank", "function", "end_s"))
        .containsExactly("a,solve,0.000001100");
    assertThat(Replay.lines(run, "counters", "rank", "counter", "total"))
        .containsExactly("b,queue,3.0");
    assertThat(Summary.of(run).status()).isEqualTo("complete");
    assertThat(Replay.anomalyKinds(run)).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"\n", "\r\n", "\r"})
  void aLongFileKeepsItsOrderAndItsLineNumbers(String lineEnd) throws IOException {
    int lines = 20_000;
    StringBuilder text = new StringBuilder();
    for (int line = 1; line <= lines; line++) {
      String type = line % 2 == 1 ? "'enter', 'function': 'f'" : "'leave'";
      text.append("{'type': %s, 'time_ns': %s, 'rank': 'a'}".formatted(type, line) + lineEnd);
    }

    RunView run = load(text.append("{").toString().replace('\'', '"'));

    assertThat(Summary.of(run).anomalies())
        .singleElement()
        .matches(anomaly -> anomaly.firstPosition().endsWith(":" + (lines + 1)));
    assertThat(Replay.lines(run, "functions", "function", "calls", "inclusive_s"))
        .contains("f,10000,0.000010000");
  }

  @Test
  void aNameThatIsNotUtf8IsKeptAndReported() throws IOException {
    byte[] latin = EXAMPLE.replace("solve", "l\u00f6sen").getBytes(ISO_8859_1);

    RunView run = replay.load(Files.write(folder.resolve("latin.jsonl"), latin));

    assertThat(Replay.lines(run, "states", "function")).containsExactly("l\uFFFDsen");
    assertThat(Replay.anomalyKinds(run)).containsExactly("not_utf8");
  }

  @Test
  void namesMayBeInAnyScript() throws IOException {
    assertThat(
            Replay.lines(
                load(EXAMPLE.replace("\"a\"", "\"узел\"").replace("\"b\"", "\"节点\"")),
                "links",
                "sender",
                "receiver"))
        .containsExactly("узел,节点");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
      {"type": "send", "time_ns": 1, "rank": "c"}               | needs the field 'peer'
      {"type": "sent", "time_ns": 1, "rank": "c"}               | 'sent' is not one of
      {"type": "leave", "rank": "c"}                            | 'time_ns' is missing
      {"type": "leave", "time_ns": "soon", "rank": "c"}         | 'time_ns' is not a number
      {"type": "leave", "time_ns": 1, "rank": "c"               | end-of-input
      {"type": "leave", "time_ns": NaN, "rank": "c"}            | 'time_ns' is NaN
      {"type":"counter","time_ns":1,"rank":1,"name":1,"value":-Infinity} | not a finite number
      {"type": "leave", "time_ns": +1, "rank": "c"}             | plus signs
      // a comment                                              | comment
      {"type": "leave", "time_ns": 1, "rank": "c"} {}           | goes on after its object
      {"type": "leave", "time_ns": 1, "rank": "c", "Rank": "d"} | 'Rank' is given twice
      {"type": "leave", "time_ns": 1, "rank": "c                | end-of-input
      [1, 2]                                                    | not a JSON object
      {"type":"send","time_ns":1,"rank":1,"peer":2,"bytes":-1}  | 'bytes' is negative
      """)
  void aBadLineIsNamedAndTheOthersAreKept(String line, String cause) throws IOException {
    RunView run = load(EXAMPLE.replaceFirst("\n", "\n\n" + line + "\n"));
    assertThat(Summary.of(run).anomalies())
        .singleElement()
        .satisfies(
            anomaly -> {
              assertThat(anomaly.firstPosition()).endsWith("events.jsonl:3");
              assertThat(anomaly.detail()).contains(cause).doesNotContain("Feature", "`");
            });
    assertThat(messages(run)).isEqualTo(MESSAGE);
  }

  @ParameterizedTest
  @CsvSource({"id, 40, 30", "no_id, 30, 40"})
  void endsPairInOrderUnlessTheyCarryAnId(String field, long first, long second)
      throws IOException {
    RunView run =
        load(
            """
        {"type": "receive", "time_ns": 30, "rank": "b", "peer": "a", "id": "y"}
        {"type": "receive", "time_ns": 40, "rank": "b", "peer": "a", "id": "x"}
        {"type": "send", "time_ns": 10, "rank": "a", "peer": "b", "id": "x"}
        {"type": "send", "time_ns": 20, "rank": "a", "peer": "b", "id": "y"}
        """
                .replace("id", field));
    assertThat(Replay.rows(run, "messages"))
        .extracting(row -> row.nanos("sent_s"), row -> row.nanos("received_s"))
        .containsExactlyInAnyOrder(tuple(10L, first), tuple(20L, second));
    assertThat(Summary.of(run).bytes()).isNull();
  }

  @ParameterizedTest
  @CsvSource({
    "0.25, incomplete, time_in_seconds",
    "250000000.5, complete, time_rounded",
    "250000000.00000003, complete, ''"
  })
  void timesWithFractionsAreNamed(String time, String status, String kind) throws IOException {
    RunView run =
        load(
            """
        {"type": "enter", "time_ns": 0.0, "rank": "a", "function": "solve"}
        {"type": "leave", "time_ns": %s, "rank": "a"}
        """
                .formatted(time));
    assertThat(Summary.of(run).status()).isEqualTo(status);
    assertThat(String.join("", Replay.anomalyKinds(run))).isEqualTo(kind);
    assertThat(Summary.of(run).anomalies())
        .allMatch(each -> each.firstPosition().endsWith(":2") && each.detail().contains(time));
  }

  @ParameterizedTest
  @CsvSource({"32768, 1", "32768, -1", "2, 1"})
  void anIdMayBeUsedOnceForEachTag(int mostWaiting, int order) throws IOException {
    String line =
        "{'type': '%s', 'time_ns': %s, 'rank': '%s', 'peer': '%s', 'id': %s, 'tag': %s}\n";
    StringBuilder sends = new StringBuilder(line.formatted("send", 0, "a", "b", 2, 7));
    StringBuilder receives = new StringBuilder(line.formatted("receive", 50, "b", "a", 2, null));
    List<Tuple> pairs = new ArrayList<>(List.of(tuple(0L, 50L)));
    for (long at = 1; at <= 12; at++) {
      sends.append(line.formatted("send", at, "a", "b", 1, at));
      receives.append(line.formatted("receive", 100 + at, "b", "a", 1, 5 * at % 13));
      pairs.add(tuple(5 * at % 13, 100 + at));
    }
    String text = order > 0 ? sends.toString() + receives : receives.toString() + sends;
    try (Replay small = new Replay(1, 8, mostWaiting)) {
      RunView run =
          small.load(Files.writeString(folder.resolve("ids.jsonl"), text.replace('\'', '"')));
      assertThat(Replay.rows(run, "messages"))
          .extracting(row -> row.nanos("sent_s"), row -> row.nanos("received_s"))
          .containsExactlyInAnyOrderElementsOf(pairs);
      assertThat(Replay.anomalyKinds(run)).containsExactly("no_sizes");
    }
  }

  @Test
  void marksThatTurnTextRoundDoNotReachTheTerminal() throws IOException {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    RunView run =
        load(EXAMPLE.replace("\"a\"", "\"a\\u202Ex\\u2067\"") + "{\"type\": \"\\u202E\"}");
    new SummaryText(run, Query.ALL, new PrintStream(out, true, UTF_8)).print();
    assertThat(out.toString(UTF_8)).contains("a?x?", "the type '?'").doesNotContain("\u202E");
  }

  @Test
  void aCounterIsBothALevelAndATotal() throws IOException {
    RunView run =
        load(
            EXAMPLE
                + """
        {"type": "counter", "time_ns": 3500, "rank": "b", "name": "queue", "value": 7}
        {"type": "counter", "time_ns": 4500, "rank": "b", "name": "queue", "value": 8}
        """);
    assertThat(Replay.lines(run, "resources?window=1s", "variable", "mean"))
        .containsExactly("queue,5.0");
    assertThat(Replay.lines(run, "counters", "total", "samples")).containsExactly("8.0,3");
  }

  @ParameterizedTest
  @CsvSource({"MPI_Recv, 0.000000090, a, false", "fetch, '', b, true"})
  void onlyACallThatIsKnownToWaitTellsAWait(
      String call, String wait, String blamed, boolean doubted) throws IOException {
    RunView run =
        load(
            """
        {"type": "enter", "time_ns": 0, "rank": "a", "function": "solve"}
        {"type": "leave", "time_ns": 90, "rank": "a"}
        {"type": "send", "time_ns": 90, "rank": "a", "peer": "b"}
        {"type": "enter", "time_ns": 0, "rank": "b", "function": "%s"}
        {"type": "receive", "time_ns": 100, "rank": "b", "peer": "a"}
        {"type": "leave", "time_ns": 100, "rank": "b"}
        """
                .formatted(call));
    assertThat(Replay.lines(run, "call_paths?rank=b", "path", "wait_s"))
        .contains(call + "," + wait);
    assertThat(Replay.lines(run, "critical_path", "rank").get(0)).isEqualTo(blamed);
    assertThat(Replay.lines(run, "critical_path", "note").get(0).contains("known to wait"))
        .isEqualTo(doubted);
  }
}
