package io.echogram.cli;

import static io.echogram.testsupport.Fixtures.corpus;
import static io.echogram.testsupport.Fixtures.requireTool;
import static io.echogram.testsupport.Fixtures.sample;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.echogram.analysis.run.RunView;
import io.echogram.server.Json;
import io.echogram.server.export.Format;
import io.echogram.testsupport.Fixtures;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The exports, against pj_dump and against the lines of the traces themselves. */
class ExportTest {
  private static final Replay REPLAY = new Replay(3, 500, 1000);

  /** The event numbers are SimGrid's: 12 pushes a state, 13 pops one. */
  private static final String DEFINITIONS = "0 P 0 PROCESS\n2 S P STATE\n6 0 p P 0 \"one\"\n";

  @TempDir Path folder;

  @AfterAll
  static void close() {
    REPLAY.close();
  }

  @ParameterizedTest
  @CsvSource({
    "paje/pajeng_containers",
    "paje/pajeng_gattaca",
    "paje/pajeng_links",
    "paje/pajeng_states",
    "paje/pajeng_native_sample",
    "paje/pajeng_replay_output_shurakai_extract",
    "paje/smpi_example",
    "smpi/nonblocking",
    "smpi/pingpong",
    "smpi/late_sender"
  })
  void corpusRowsEqualThoseOfPjDump(String name) throws Exception {
    assertSameAsPjDump(corpus(name + ".trace"));
  }

  @ParameterizedTest
  @CsvSource({"halo", "late_sender"})
  void sampleRowsEqualThoseOfPjDump(String name) throws Exception {
    assertSameAsPjDump(sample(name + ".trace"));
  }

  @Test
  void anArchivesMessagesBecomeLinksWithKeysOfTheirOwn() throws IOException {
    List<String> links =
        export(Format.PJ_DUMP, corpus("otf/lulesh_8p"))
            .lines()
            .filter(line -> line.startsWith("Link, 0, MPI_LINK, "))
            .toList();

    assertThat(links).hasSize(2216).extracting(line -> line.split(", ")[9]).doesNotHaveDuplicates();
  }

  @Test
  void namesStayText() throws IOException {
    Path trace =
        trace(
            "6 0 q P 0 \"=1+1\"\n12 0 S q \"f(a,=b)\" 0\n13 1 S q\n12 1 S q \"</script>\\\" 0\n13 2 S q\n");

    assertThat(export(Format.PJ_DUMP, trace))
        .contains(
            "State, '=1+1, STATE, 0.000000000, 1.000000000, 1.000000000, 0.000000000,\"f(a,=b)\"\n");
    assertThat(steps(events(trace))).containsExactly("f(a,=b) 0", "- 1", "</script>\\ 1", "- 2");
  }

  @Test
  void callsNestAsTheyWereMadeThoughTheyShareTheirTimes() throws IOException {
    List<String> steps =
        List.of(
            "main 0", "init 0", "probe 0", "- 0", "- 0", "step 0", "post 0", "- 0", "wait 0", "- 1",
            "free 1", "- 1", "- 1", "step 1", "wait 1", "- 2", "- 2", "- 2", "exit 2", "- 2");

    assertThat(steps(events(trace(paje(steps))))).isEqualTo(steps);
  }

  @Test
  void aCallThatOutlastsItsCallerIsCutShortAndCounted() throws IOException {
    RunView run = REPLAY.load(trace(paje(List.of("outer 0", "inner 1", "- 5", "- 3"))));
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();

    assertThat(Format.PERFETTO.write(run, bytes)).singleElement().asString().contains("1 call");
    assertThat(steps(Json.MAPPER.readTree(bytes.toByteArray()).get("traceEvents")))
        .containsExactly("outer 0", "inner 1", "- 3", "- 3");
  }

  @Test
  void timesBeforeZeroAreShifted() throws IOException {
    assertThat(steps(events(trace(paje(List.of("early -2", "- 1"))))))
        .containsExactly("early 0", "- 3");
  }

  @ParameterizedTest
  @CsvSource({
    "smpi/nonblocking.trace, 24, 4",
    "otf/lulesh_8p, 2216, 8",
    "otf2/stencil4d_32, 512, 32"
  })
  void everyMessageIsAFlowBetweenSlicesOfNamedRanks(String name, int messages, int ranks)
      throws IOException {
    Map<Integer, String> processes = new HashMap<>();
    Map<Integer, Integer> depths = new HashMap<>();
    Map<Integer, JsonNode> starts = new HashMap<>();
    List<JsonNode[]> flows = new ArrayList<>();
    for (JsonNode event : events(corpus(name))) {
      int thread = event.get("tid").asInt();
      switch (event.get("ph").asText()) {
        case "B" -> depths.merge(thread, 1, Integer::sum);
        case "E" -> assertThat(depths.merge(thread, -1, Integer::sum)).isNotNegative();
        case "s" -> assertThat(starts.put(event.get("id").asInt(), event)).isNull();
        case "f" -> flows.add(new JsonNode[] {starts.remove(event.get("id").asInt()), event});
        default -> {
          if (event.get("name").asText().equals("process_name")) {
            processes.put(event.get("pid").asInt(), event.at("/args/name").asText());
          }
        }
      }
      if (event.has("id")) {
        assertThat(depths.get(thread)).as("slices around %s", event).isOne();
      }
    }

    assertThat(processes).hasSize(ranks);
    assertThat(depths.values()).containsOnly(0);
    assertThat(flows).hasSize(messages);
    Map<String, Integer> links = new HashMap<>();
    for (JsonNode[] flow : flows) {
      assertThat(flow[0].get("ts").asDouble()).isLessThanOrEqualTo(flow[1].get("ts").asDouble());
      int send = flow[0].get("name").asText().equals("message") ? 0 : 1;
      links.merge(
          processes.get(flow[send].get("pid").asInt())
              + ">"
              + processes.get(flow[1 - send].get("pid").asInt()),
          1,
          Integer::sum);
    }
    Map<String, Integer> known = new HashMap<>();
    Csv.read(corpus(name.replace(".trace", "") + ".links.csv"))
        .forEach(
            link ->
                known.put(
                    link.get("sender") + ">" + link.get("receiver"),
                    Integer.valueOf(link.get("messages"))));
    assertThat(links).isEqualTo(known);
  }

  @Test
  void unmatchedEndsAreSaidToBeLeftOut() throws IOException {
    RunView run = REPLAY.load(corpus("smpi/polling.trace"));

    assertThat(Format.PJ_DUMP.write(run, OutputStream.nullOutputStream()))
        .singleElement()
        .asString()
        .contains("3 sends and 0 receives");
  }

  @Test
  void filesDoNotDependOnPartitionsOrBatches() throws IOException {
    try (Replay other = new Replay(1, 37, 1000)) {
      RunView run = other.load(sample("halo.trace"));
      for (Format format : Format.values()) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        format.write(run, bytes);
        assertThat(bytes.toByteArray())
            .as("%s", format)
            .isEqualTo(export(format, sample("halo.trace")).getBytes(UTF_8));
      }
    }
  }

  private void assertSameAsPjDump(Path trace) throws Exception {
    requireTool("pj_dump");
    String expected = Fixtures.run(folder, "pj_dump", "-l", "9", trace.toAbsolutePath().toString());

    assertThat(comparable(export(Format.PJ_DUMP, trace)))
        .isNotEmpty()
        .isEqualTo(comparable(expected));
  }

  /** Sorted, without link keys, and with the six digits that pj_dump gives a container's times. */
  private static List<String> comparable(String dump) {
    List<String> rows = new ArrayList<>();
    for (String line : dump.lines().toList()) {
      if (line.startsWith("State")) {
        rows.add(line);
      } else if (line.startsWith("Link")) {
        rows.add(line.substring(0, line.lastIndexOf(", ")));
      } else if (line.startsWith("Container")) {
        String[] fields = line.split(", ");
        for (int time = 3; time <= 5; time++) {
          fields[time] = String.format(Locale.ROOT, "%.5e", Double.valueOf(fields[time]));
        }
        rows.add(String.join(", ", fields));
      }
    }
    return rows.stream().sorted().toList();
  }

  /** Each entry as its name and its second, and each exit as a dash and its second. */
  private static List<String> steps(JsonNode events) {
    List<String> steps = new ArrayList<>();
    for (JsonNode event : events) {
      if (!event.get("ph").asText().equals("M")) {
        steps.add(event.path("name").asText("-") + " " + event.get("ts").asLong() / 1_000_000);
      }
    }
    return steps;
  }

  private static String paje(List<String> steps) {
    return String.join(
        "",
        steps.stream()
            .map(
                step ->
                    step.replaceFirst("^- (.*)", "13 $1 S p\n")
                        .replaceFirst("^([a-z]+) (.*)", "12 $2 S p $1 0\n"))
            .toList());
  }

  private Path trace(String events) throws IOException {
    List<String> header =
        Files.readAllLines(sample("halo.trace")).stream()
            .filter(line -> line.startsWith("%"))
            .toList();
    return Files.writeString(
        folder.resolve("made.trace"), String.join("\n", header) + "\n" + DEFINITIONS + events);
  }

  private static JsonNode events(Path trace) throws IOException {
    return Json.MAPPER.readTree(export(Format.PERFETTO, trace)).get("traceEvents");
  }

  private static String export(Format format, Path trace) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    format.write(REPLAY.load(trace), bytes);
    return bytes.toString(UTF_8);
  }
}
