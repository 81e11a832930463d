package io.echogram.cli.diagnosis;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;
import static org.assertj.core.api.Assertions.within;

import io.echogram.analysis.run.RunView;
import io.echogram.cli.Replay;
import io.echogram.cli.Smpi;
import io.echogram.schemas.Callers;
import io.echogram.server.table.Row;
import io.echogram.testsupport.Fixtures;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.ToLongFunction;
import java.util.zip.Inflater;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Function times and timelines, against other tools and the samples' programs. */
class ProfileTest {
  @TempDir Path folder;
  private final Replay replay = new Replay();

  @AfterEach
  void close() {
    replay.close();
  }

  @Test
  void theRingsCallsTakeWhatItsWriterGaveThem() {
    RunView run = replay.load(Fixtures.sample("otf/ring/ring.otf"));
    assertThat(Replay.rows(run, "functions", "to=3ms", "by=function"))
        .extracting(
            row -> row.text("function"),
            row -> row.integer("calls"),
            row -> row.nanos("inclusive_s"))
        .contains(tuple("MPI_Send", 12L, 48_000L), tuple("MPI_Allreduce", 12L, 480_000L));
  }

  @Test
  void bySourceGivesThePositionsThatTheWriterDefined() {
    assertThat(Replay.rows(replay.load(Fixtures.sample("otf2/halo")), "functions", "by=source"))
        .filteredOn(row -> !row.text("function").startsWith("MPI_"))
        .extracting(row -> row.text("function") + " " + row.text("source"))
        .hasSize(2 * 4)
        .containsOnly("main halo.c:10", "compute halo.c:30");
  }

  @Test
  void bySourceTellsTwoCallsOfOneFunctionApart() throws Exception {
    Smpi.install(
        folder,
        Files.writeString(
            folder.resolve("twice.c"),
            """
        #include <mpi.h>
        int main(int argc, char **argv) {
          MPI_Init(&argc, &argv);
          for (int i = 0; i < 3; i++) MPI_Barrier(MPI_COMM_WORLD);
          MPI_Barrier(MPI_COMM_WORLD);
          return MPI_Finalize();
        }
        """),
        "-trace-call-location");
    String command =
        "smpirun -np 2 -platform platform.xml -hostfile hostfile -trace -trace-file twice.trace"
            + " --cfg=smpi/trace-call-location:yes ./twice";
    Fixtures.run(folder, command.split(" "));
    RunView run = replay.load(folder.resolve("twice.trace"));

    assertThat(barriers(run, "by=source"))
        .extracting(row -> row.text("source").replaceAll(".*/", ""), row -> row.integer("calls"))
        .containsExactlyInAnyOrder(tuple("twice.c:4", 3L), tuple("twice.c:5", 1L));
    assertThat(barriers(run, "by=rank"))
        .extracting(row -> row.integer("calls"))
        .containsExactly(4L);
  }

  private static List<Row> barriers(RunView run, String by) {
    return Replay.rows(run, "functions", by, "rank=rank-1").stream()
        .filter(row -> row.text("function").endsWith("Barrier"))
        .toList();
  }

  @Test
  void theCorpusLateSenderWaitsToTheNanosecond() {
    assertThat(Replay.rows(replay.load(Fixtures.corpus("smpi/late_sender.trace")), "waits"))
        .extracting(
            row -> row.text("rank"), row -> row.integer("count"), row -> row.nanos("wait_s"))
        .containsExactly(tuple("rank-1", 3L, 742_423_624L));
  }

  @Test
  void thinningKeepsEveryCallInFewRows() {
    RunView run = replay.load(Fixtures.sample("halo.trace"));
    List<Row> all = Replay.rows(run, "states");
    List<Row> thin = Replay.rows(run, "states", "resolution=20ms");
    assertThat(thin.size()).isLessThan(16 * 10);
    for (ToLongFunction<Row> figure :
        List.<ToLongFunction<Row>>of(row -> row.integer("calls"), row -> row.nanos("busy_s"))) {
      assertThat(thin.stream().mapToLong(figure).sum())
          .isEqualTo(all.stream().mapToLong(figure).sum());
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "smpi_example",
        "pajeng_states",
        "pajeng_ms",
        "pajeng_categories",
        "pajeng_gattaca",
        "pajeng_native_sample",
        "pajeng_replay_output_shurakai_extract",
        "pajeng_simu-mardi"
      })
  void timesEqualThoseOfPjDump(String name) throws Exception {
    Path trace = Fixtures.corpus("paje/" + name + ".trace").toAbsolutePath();
    Fixtures.requireTool("pj_dump");
    Map<String, Double> expected = new TreeMap<>();
    Map<String, List<String>> stacks = new HashMap<>();
    String dump = Fixtures.run(folder, "pj_dump", "-z", "-l", "9", trace.toString());
    // State, container, type, start, end, duration, depth, value; callers come before their calls.
    for (String line : dump.lines().filter(each -> each.startsWith("State, ")).toList()) {
      String[] state = line.split(", ", 8);
      List<String> stack = stacks.computeIfAbsent(state[1] + state[2], lane -> new ArrayList<>());
      stack.subList((int) Double.parseDouble(state[6]), stack.size()).clear();
      String key = state[1] + " " + state[7];
      double time = Double.parseDouble(state[5]);
      expected.merge(key + " calls", 1.0, Double::sum);
      expected.merge(key + " inclusive_s", stack.contains(key) ? 0 : time, Double::sum);
      expected.merge(key + " exclusive_s", time, Double::sum);
      if (!stack.isEmpty()) {
        expected.merge(stack.get(stack.size() - 1) + " exclusive_s", -time, Double::sum);
      }
      stack.add(key);
    }
    Map<String, Double> found = new TreeMap<>();
    for (Row row : calls(replay.load(trace))) {
      for (String column : List.of("calls", "inclusive_s", "exclusive_s")) {
        found.merge(
            row.text("rank") + " " + row.text("function") + " " + column,
            row.number(column),
            Double::sum);
      }
    }
    assertThat(found.keySet()).isEqualTo(expected.keySet());
    expected.forEach(
        (key, value) -> assertThat(found.get(key)).as(key).isCloseTo(value, within(1e-6)));
  }

  @Test
  void timesEqualThoseOfOtfprofile() throws Exception {
    Path archive = Fixtures.corpus("otf/lulesh_8p");
    Fixtures.requireTool("otfprofile");
    Files.copy(archive.resolve("lulesh_8p.otf"), folder.resolve("lulesh_8p.otf"));
    for (int stream = 0; stream <= 8; stream++) {
      String file = "lulesh_8p." + stream + (stream == 0 ? ".def" : ".events");
      // Debian's build reads no compressed files, and these lack the end that zlib's streams have.
      Inflater inflater = new Inflater();
      inflater.setInput(Files.readAllBytes(archive.resolve(file + ".z")));
      byte[] text = new byte[1 << 16];
      try (var out = Files.newOutputStream(folder.resolve(file))) {
        for (int length = inflater.inflate(text); length > 0; length = inflater.inflate(text)) {
          out.write(text, 0, length);
        }
      }
      inflater.end();
    }
    Fixtures.run(folder, "otfprofile", "-i", "lulesh_8p.otf", "-o", "profile", "--csv", "--notex");
    Map<String, Row> found = new HashMap<>();
    calls(replay.load(archive.resolve("lulesh_8p.otf")))
        .forEach(row -> found.put(row.text("rank") + row.text("function"), row));
    // FUNCTION, process, function, calls, exclusive, inclusive; in six digits, under one header.
    List<String[]> expected =
        Files.readAllLines(folder.resolve("profile.csv")).stream()
            .filter(line -> line.startsWith("FUNCTION;"))
            .skip(1)
            .map(line -> line.split(";"))
            .toList();
    assertThat(expected).isNotEmpty().hasSize(found.size());
    for (String[] line : expected) {
      Row row = Objects.requireNonNull(found.get(line[1] + line[2]), line[2]);
      List<String> columns = List.of("calls", "exclusive_s", "inclusive_s");
      for (int column = 0; column < columns.size(); column++) {
        double value = Double.parseDouble(line[3 + column]);
        assertThat(row.number(columns.get(column)))
            .as(line[2])
            .isCloseTo(value, within(1e-6 + value * 1e-5));
      }
    }
  }

  /** The profile without its rows for the time outside all calls, which other tools lack. */
  private static List<Row> calls(RunView run) {
    return Replay.rows(run, "functions").stream()
        .filter(row -> !row.text("function").equals(Callers.COMPUTING))
        .toList();
  }
}
