package io.echogram.cli;

import static io.echogram.testsupport.Fixtures.corpus;
import static io.echogram.testsupport.Fixtures.sample;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.echogram.analysis.run.RunView;
import io.echogram.server.table.Row;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** SONAR's metrics as tables, against SONAR's own output and what the sample programs do. */
class RankTablesTest {
  private static final Replay REPLAY = new Replay(3, 2000, 1000);

  @AfterAll
  static void close() {
    REPLAY.close();
  }

  @Test
  void luleshGivesTheFiguresOfSonar() throws IOException {
    RunView run = REPLAY.load(corpus("otf/lulesh_8p"));
    Path sonar = corpus("otf/lulesh_8p.sonar");
    String report = Files.readString(sonar.resolve("tracestats_lulesh_8p.txt"));
    List<Map<String, String>> nodes =
        Csv.parse(Files.readString(sonar.resolve("aggr_nodes.csv")).strip());
    List<Double> flopRates = numbers(report, "P\\d: (\\S+) Flops/s");
    List<Double> instructions = numbers(report, "PAPI_TOT_INS +(\\d\\S+)");

    List<Row> ranks = Replay.rows(run, "ranks");
    assertThat(ranks).hasSize(8);
    for (int i = 0; i < ranks.size(); i++) {
      Row rank = ranks.get(i);
      Map<String, String> node = nodes.get(i);
      long calls = rank.integer("collective_calls");
      assertThat(node)
          .containsEntry("TX_Messages", "" + (rank.integer("sent_messages") + calls))
          .containsEntry("RX_Messages", "" + (rank.integer("received_messages") + calls))
          .containsEntry(
              "TX_Bytes", "" + (rank.integer("sent_bytes") + rank.integer("collective_sent_bytes")))
          .containsEntry(
              "RX_Bytes",
              "" + (rank.integer("received_bytes") + rank.integer("collective_received_bytes")));
      assertClose(rank.number("bytes_per_flop"), Double.parseDouble(node.get("Verbosity")));
      assertClose(rank.number("gap_max_s") * 1e9, Double.parseDouble(node.get("MPI_idle_max")));
      assertClose(rank.number("flops_per_s"), flopRates.get(i));
      assertClose(counter(run, "PAPI_TOT_INS", "rank=Process " + i), instructions.get(i));
    }
    Row overall = Replay.rows(run, "overall").get(0);
    assertThat(overall.integer("sent_bytes")).isEqualTo(354_543_808);
    assertClose(
        overall.number("flops_per_s"), numbers(report, "Global Total +: (\\S+) Flops").get(0));
    assertThat(
            columns(run, "collectives", "communicator operation calls sent_bytes received_bytes"))
        .containsExactlyInAnyOrder(
            "MPI_COMM_WORLD,MPI_Allreduce,152,1216,1216",
            "MPI_COMM_WORLD,MPI_Barrier,8,0,0",
            "MPI_COMM_WORLD,MPI_Reduce,8,64,8");
    assertThat(columns(run, "description", "key value"))
        .contains(
            "creator,VampirTrace 5.14.4",
            "processes,8",
            "groups,12",
            "group octane002,Process 4, Process 5, Process 6, Process 7")
        .anyMatch(line -> line.startsWith("duration_s,128.741"));

    for (String[] file : new String[][] {{"cdf-pAll.csv"}, {"cdf-p0001.csv", "rank=Process 0"}}) {
      List<String> sizes = new ArrayList<>();
      for (String traffic : List.of("traffic=p2p", "traffic=collective")) {
        String[] parameters =
            Stream.concat(Stream.of(traffic), Stream.of(file).skip(1)).toArray(String[]::new);
        sizes.addAll(columns(run, "sizes", "bytes messages", parameters));
      }
      assertThat(sizes)
          .isEqualTo(matches(Files.readString(sonar.resolve(file[0])), "(?m)^(\\d+,\\d+),"));
    }

    // SONAR's first gap is the time before the first event.
    List<Long> gaps =
        Files.readAllLines(sonar.resolve("iahist-p0001.csv")).stream()
            .skip(1)
            .map(Long::valueOf)
            .toList();
    List<Row> bins = Replay.rows(run, "gaps", "rank=Process 0");
    assertThat(bins.stream().mapToLong(bin -> bin.integer("count")).sum()).isEqualTo(gaps.size());
    for (Row bin : bins) {
      assertThat(gaps)
          .filteredOn(gap -> gap >= bin.nanos("gap_from_s") && gap < bin.nanos("gap_to_s"))
          .hasSize((int) bin.integer("count"));
    }
    assertClose(
        ranks.get(0).number("gap_mean_s") * 1e9,
        gaps.stream().mapToLong(gap -> gap).average().orElseThrow());
  }

  /** In step n of 1 ms, each rank of ring_otf.c sends and receives 1,024 × (1 + n % 4) bytes. */
  @Test
  void injectionTellsSizesOverTime() {
    RunView run = REPLAY.load(sample("otf/ring"), "--window=2ms");
    String figures = "sent_messages sent_bytes received_bytes sent_min_bytes sent_max_bytes";

    assertThat(columns(run, "injection", figures, "rank=Process 1", "to=4ms"))
        .containsExactly("2,3072,3072,1024,2048", "2,7168,7168,3072,4096");
    assertThat(
            columns(
                run,
                "injection",
                "window_start_s bytes sent_messages received_messages",
                "rank=Process 1",
                "to=4ms",
                "by=size"))
        .containsExactly("0.0,1024,1,1", "0.0,2048,1,1", "0.002,3072,1,1", "0.002,4096,1,1");
    assertThat(columns(run, "injection", figures, "rank=Process 1", "to=1ms", "traffic=all"))
        .containsExactly("2,1032,1032,8,1024");
    assertThat(columns(run, "injection", figures, "rank=Process 1", "to=2ms", "traffic=collective"))
        .containsExactly("2,16,16,8,8");
  }

  /** Each step also has 2 million flops and an MPI_Allreduce of 8 bytes that takes 40 µs. */
  @Test
  void aRangeOfTimeNarrowsEveryFigure() {
    RunView run = REPLAY.load(sample("otf/ring"));
    String[] steps = {"from=1ms", "to=3ms", "rank=Process 2"};

    assertThat(
            columns(
                run,
                "ranks",
                "rank sent_bytes received_messages messages_per_s flops flops_per_s",
                steps))
        .containsExactly("Process 2,5120,2,1000.0,4000000,2.0E9");
    assertThat(columns(run, "collectives", "calls sent_bytes time_s members", steps))
        .containsExactly("2,16,8.0E-5,4");
    assertThat(columns(run, "sizes", "bytes cumulative_share", steps))
        .containsExactly("2048,0.5", "3072,1.0");
  }

  @Test
  void messagesInsideCollectivesAreNotPointToPoint() {
    RunView plain = REPLAY.load(corpus("smpi/nonblocking.trace"));
    RunView internals = REPLAY.load(corpus("smpi/nonblocking_internals.trace"));
    String figures = "rank sent_messages sent_bytes received_messages received_bytes";

    assertThat(columns(internals, "ranks", figures))
        .hasSize(4)
        .isEqualTo(columns(plain, "ranks", figures));
  }

  @Test
  void aTraceWithoutSizesHasUnknownBytesAndNotZero() {
    RunView run = REPLAY.load(corpus("paje/smpi_example.trace"));

    assertThat(columns(run, "overall", "sent_messages sent_bytes sent_max_bytes flops"))
        .containsExactly("145,,,");
    assertThat(columns(run, "sizes", "bytes messages cumulative_share bytes_per_s"))
        .containsExactly(",145,,");
    assertThat(Replay.rows(run, "fits")).isEmpty();
  }

  @Test
  void pingPongGivesTheBandwidthsThatTheProgramPrinted() {
    RunView run = REPLAY.load(corpus("smpi/pingpong.trace"));
    double[] printed = {1_335, 131_834, 2_974_137, 6_286_434};

    for (String[] link : new String[][] {{}, {"sender=rank-1", "receiver=rank-0"}}) {
      List<Row> sizes = Replay.rows(run, "sizes", link);
      assertThat(sizes)
          .extracting(size -> size.integer("bytes"))
          .containsExactly(4L, 400L, 40_000L, 4_000_000L);
      for (int i = 0; i < printed.length; i++) {
        assertThat(sizes.get(i).integer("messages")).isEqualTo(link.length == 0 ? 60 : 30);
        assertThat(sizes.get(i).number("bytes_per_s")).isCloseTo(printed[i], withinPercentage(2));
      }
    }
    // The first message waited for its receiver to leave a barrier, which is not transfer time.
    assertThat(Replay.rows(run, "sizes", "to=0.01").get(0).nanos("transfer_s"))
        .isEqualTo(2_948_061);
    assertThat(Replay.rows(run, "fits"))
        .hasSize(2)
        .allSatisfy(
            fit ->
                assertThat(fit.number("bytes_per_s")).isCloseTo(printed[3], withinPercentage(2)));
  }

  @Test
  void aFitIsTheLeastSquaresLine(@TempDir Path folder) throws IOException {
    // Times of 3, 5, 4 and 8 µs at 1 to 4 kB: 1.5 µs + 1.4 ns a byte, and r² = 9.8 / 14.
    RunView run =
        REPLAY.load(
            paje(folder, new long[][] {{1000, 3000}, {2000, 5000}, {3000, 4000}, {4000, 8000}}));

    Row fit = Replay.rows(run, "fits").get(0);
    assertThat(fit.nanos("latency_s")).isEqualTo(1500);
    assertClose(fit.number("bytes_per_s"), 1e9 / 1.4);
    assertClose(fit.number("r_squared"), 0.7);
    assertThat(Replay.rows(run, "fits", "from=1")).as("4,000 is twice 2,000").hasSize(1);
    assertThat(Replay.rows(run, "fits", "from=2")).isEmpty();
  }

  @Test
  void sizesAreExactUpTo4096AndBinnedBeyond(@TempDir Path folder) throws IOException {
    long[][] messages =
        LongStream.rangeClosed(1, 4097)
            .mapToObj(size -> new long[] {size, 10})
            .toArray(long[][]::new);
    RunView run = REPLAY.load(paje(folder, messages));

    assertThat(Replay.rows(run, "sizes", "to=4096")).hasSize(4096);
    List<Row> bins = Replay.rows(run, "sizes");
    assertThat(bins).hasSizeLessThan(500);
    for (Row bin : bins) {
      long least = bin.integer("min_bytes");
      assertThat(bin.integer("bytes")).isBetween(least, (long) (least * 1.016));
      assertThat(bin.integer("messages")).isEqualTo(bin.integer("bytes") - least + 1);
      assertThat(bin.number("cumulative_share")).isEqualTo(bin.integer("bytes") / 4097.0);
    }
  }

  @Test
  void pointEventsAreListed(@TempDir Path folder) throws IOException {
    RunView run = REPLAY.load(paje(folder, new long[0][], "6 2.5 K b second", "6 1 K a first"));

    assertThat(columns(run, "marks", "time_s container type value"))
        .containsExactly("1.0,a,Step,first", "2.5,b,Step,second");
    assertThat(columns(run, "marks", "value", "rank=b")).containsExactly("second");
    assertThat(columns(run, "marks", "value", "to=2.5")).containsExactly("first");
  }

  /** A trace in which a sends b one message a second, each given as bytes and nanoseconds. */
  private static Path paje(Path folder, long[][] messages, String... more) throws IOException {
    List<String> lines = new ArrayList<>();
    String[] events = {
      "DefineContainerType Alias Type Name",
      "DefineLinkType Alias Type StartContainerType EndContainerType Name",
      "DefineEventType Alias Type Name",
      "CreateContainer Time Alias Type Container Name",
      "StartLink Time Type Container Value StartContainer Key Size",
      "EndLink Time Type Container Value EndContainer Key",
      "NewEvent Time Type Container Value"
    };
    for (int id = 0; id < events.length; id++) {
      String[] words = events[id].split(" ");
      lines.add("%EventDef Paje" + words[0] + " " + id);
      Stream.of(words)
          .skip(1)
          .forEach(field -> lines.add("% " + field + (field.equals("Time") ? " date" : " string")));
      lines.add("%EndEventDef");
    }
    lines.addAll(
        List.of("0 P 0 Process", "1 L 0 P P Link", "2 K P Step", "3 0 a P 0 a", "3 0 b P 0 b"));
    for (int i = 0; i < messages.length; i++) {
      lines.add("4 " + i + " L 0 v a k" + i + " " + messages[i][0]);
      lines.add(String.format(Locale.ROOT, "5 %d.%09d L 0 v b k%d", i, messages[i][1], i));
    }
    lines.addAll(List.of(more));
    return Files.write(folder.resolve("made.trace"), lines);
  }

  /** Each row's values in some columns, which are named with spaces between. */
  static List<String> columns(RunView run, String table, String names, String... parameters) {
    return Replay.rows(run, table, parameters).stream()
        .map(row -> Stream.of(names.split(" ")).map(row::text).collect(Collectors.joining(",")))
        .toList();
  }

  private static double counter(RunView run, String name, String rank) {
    return Replay.rows(run, "counters", rank).stream()
        .filter(row -> row.text("counter").equals(name))
        .mapToDouble(row -> row.number("total"))
        .sum();
  }

  private static List<String> matches(String text, String regex) {
    return Pattern.compile(regex).matcher(text).results().map(match -> match.group(1)).toList();
  }

  private static List<Double> numbers(String text, String regex) {
    return matches(text, regex).stream().map(Double::valueOf).toList();
  }

  /** SONAR's report has four digits. */
  private static void assertClose(double actual, double expected) {
    assertThat(actual).isCloseTo(expected, withinPercentage(0.05));
  }
}
