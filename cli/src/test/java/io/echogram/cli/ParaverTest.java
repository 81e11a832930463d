package io.echogram.cli;

import static io.echogram.cli.Replay.lines;
import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import io.echogram.analysis.check.Finding;
import io.echogram.analysis.check.Findings;
import io.echogram.analysis.run.RunView;
import io.echogram.analysis.run.Summary;
import io.echogram.testsupport.Fixtures;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Apart from the corpus's, the traces are written by hand, so their values hold by construction.
 */
class ParaverTest {
  private static final String MESSAGE = "rank-0,rank-1,0.006000000,0.006200000,8000,7";
  private static final String TWO_TASKS = "#Paraver (date):1000:0:1:2(1:0,1:0),1\nc:1:1:2:1:2\n";

  @TempDir Path folder;
  private final Replay replay = new Replay();
  private String prv;
  private String pcf;

  @BeforeEach
  void readTheSample() throws IOException {
    prv = Files.readString(Fixtures.sample("paraver/late.prv"));
    pcf = Files.readString(Fixtures.sample("paraver/late.pcf"));
  }

  @AfterEach
  void close() {
    replay.close();
  }

  private RunView load(String trace) throws IOException {
    Files.writeString(folder.resolve("t.pcf"), pcf);
    return replay.load(Files.writeString(folder.resolve("t.prv"), trace));
  }

  private static List<String> messages(RunView run) {
    return lines(run, "messages", "sender", "receiver", "sent_s", "received_s", "bytes", "tag");
  }

  private static List<String> calls(RunView run, String rank) {
    return lines(run, "call_paths?rank=" + rank, "path", "source", "inclusive_s", "wait_s");
  }

  @ParameterizedTest
  @CsvSource({"1, 1", "2, 2", "4, 3"})
  void realRunsHaveTheirPublishedEfficiencies(int ranks, int column) throws IOException {
    Map<String, Double> published =
        Files.readAllLines(Fixtures.corpus("paraver/modelfactors.csv")).stream()
            .map(line -> line.split(";"))
            .collect(Collectors.toMap(row -> row[0], row -> Double.valueOf(row[column])));
    String name = "paraver/epoch_" + ranks + "proc";
    RunView run = replay.load(Fixtures.corpus(name + ".prv.gz"));
    Map<String, String> ours = Csv.parse(Replay.csv(run, "efficiency", "by=run")).get(0);

    KnownLinks.assertSame(Replay.csv(run, "links"), Fixtures.corpus(name + ".links.csv"));
    assertThat(Double.valueOf(ours.get("load_balance")))
        .isCloseTo(published.get("Load balance") / 100, within(0.003));
    assertThat(Double.valueOf(ours.get("serialisation_efficiency")))
        .isCloseTo(published.get("Serialization efficiency") / 100, within(0.01));
    assertThat(Double.valueOf(ours.get("transfer_efficiency")))
        .isCloseTo(published.get("Transfer efficiency") / 100, within(0.01));
    assertThat(Double.valueOf(ours.get("window_end_s")) * 1e6)
        .isCloseTo(published.get("#Runtime (us)"), within(0.01));
  }

  @Test
  void callsHaveTheirCallersLinesMessagesAndWaits() {
    RunView run = replay.load(Fixtures.sample("paraver/late.prv"));
    assertThat(messages(run)).containsExactly(MESSAGE);
    assertThat(calls(run, "rank-0"))
        .contains(
            "solve,solve.f90:10,0.005800000,0.000000000",
            "main/halo::exchange/MPI_Send,halo.f90:30,0.000100000,0.000000000");
    assertThat(calls(run, "rank-1"))
        .contains(
            "main/halo::exchange/MPI_Wait,halo.f90:25,0.004200000,0.004000000",
            "MPI_Bcast,,0.001100000,0.001000000");
    assertThat(lines(run, "collectives", "communicator", "operation", "calls", "sent_bytes"))
        .containsExactly("MPI_COMM_WORLD,MPI_Bcast,2,64");
    assertThat(lines(run, "counters", "rank", "counter", "total"))
        .containsExactly("rank-0,PAPI_TOT_INS,9000500.0");
    assertThat(lines(run, "ranks", "host")).containsOnly("node7");
    assertThat(Summary.of(run).status()).isEqualTo("complete");
    assertThat(Replay.anomalyKinds(run)).isEmpty();
  }

  static Stream<UnaryOperator<String>> saved() {
    return Stream.of(
        text -> "\uFEFF" + text.replace("\n", "\r\n"),
        text -> text.replace("\n", "\r"),
        text -> "\n \n" + text.replace("\n", " \t\n\n  "),
        String::strip,
        text -> text.replace("#Paraver", "#PARAVER").replace("\nc:", "\nC:").replace("_us", "_US"),
        text -> text.replace("EVENT_TYPE", "event_type").replace("VALUES", "Values"));
  }

  @ParameterizedTest
  @MethodSource("saved")
  void filesGiveTheSameHoweverTheyWereSaved(UnaryOperator<String> save) throws IOException {
    List<String> clean = calls(load(prv), "rank-1");
    pcf = save.apply(pcf);
    RunView run = load(save.apply(prv));
    assertThat(calls(run, "rank-1")).isEqualTo(clean);
    assertThat(messages(run)).containsExactly(MESSAGE);
    assertThat(Replay.anomalyKinds(run)).isEmpty();
  }

  @Test
  void namesMayBeInAnyScriptAndFilesInCapitals() throws IOException {
    Files.writeString(folder.resolve("T.PCF"), pcf.replace("solve\n", "решить\n"));
    try (OutputStream out =
        new GZIPOutputStream(Files.newOutputStream(folder.resolve("T.PRV.GZ")))) {
      out.write(prv.getBytes(UTF_8));
    }
    assertThat(lines(replay.load(folder.resolve("T.PRV.GZ")), "functions", "function"))
        .contains("решить");
  }

  @ParameterizedTest
  @CsvSource({"false, is missing", "true, UTF-16"})
  void withoutItsLabelsATraceKeepsItsMpiCalls(boolean unreadable, String cause) throws IOException {
    if (unreadable) {
      Files.writeString(folder.resolve("t.pcf"), pcf, UTF_16);
    }
    RunView run = replay.load(Files.writeString(folder.resolve("t.prv"), prv));
    assertThat(calls(run, "rank-1")).contains("MPI_Wait,,0.004200000,0.004000000");
    assertThat(lines(run, "functions", "function")).contains("function 3");
    assertThat(Summary.of(run).anomalies())
        .anyMatch(each -> each.kind().equals("missing_labels") && each.detail().contains(cause));
  }

  @Test
  void labelsThatAreCutOffAreMissed() throws IOException {
    pcf = pcf.substring(0, pcf.indexOf("0   80000001"));
    assertThat(Replay.anomalyKinds(load(prv))).containsExactly("missing_labels");
    assertThatThrownBy(() -> replay.load(folder.resolve("t.pcf"))).hasMessageContaining("the .prv");
  }

  @Test
  void aFileThatIsCutAnywhereIsNeverComplete() throws IOException {
    for (int length = prv.indexOf('\n'); length < prv.length() - 1; length += 41) {
      for (int end : new int[] {length, prv.lastIndexOf('\n', length) + 1}) {
        RunView run = load(prv.substring(0, end));
        assertThat(Replay.anomalyKinds(run)).as("cut at %s", end).contains("cut_off");
        assertThat(messages(run)).isSubsetOf(MESSAGE);
        assertThat(Findings.of(run)).noneMatch(Finding::isError);
      }
    }
  }

  @ParameterizedTest
  @CsvSource({
    "2:1:1:3:1:6000:1:1, no task 3",
    "2:1:1:1:2:6000:1:1, no thread 2 of task 1",
    "2:1:1:1:1:6000:1, wrong number of fields",
    "2:1:1:1:1:10:1:1, earlier than the one before it",
    "1:1:1:1:1:6000:5000:1, ends before it begins",
    "2:1:1:1:1:99999999999999999999:1:1, beyond 126 years",
    "2:1:1:1:1:6000.5:1:1, expected numbers",
    "7:1:1:1:1:6000, 'not a state, an event or a message'"
  })
  void aBadLineIsNamedAndTheOthersAreKept(String line, String cause) throws IOException {
    RunView run = load(prv.replace("\n3:", "\n" + line + "\n3:"));
    assertThat(Summary.of(run).anomalies())
        .singleElement()
        .satisfies(
            anomaly -> {
              assertThat(anomaly.firstPosition()).endsWith("t.prv:24");
              assertThat(anomaly.detail()).contains(cause);
            });
    assertThat(messages(run)).containsExactly(MESSAGE);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "#Paraver (date):10:0:1:3(1:0,1:0) | counts 3 tasks and lists 2",
        "#Paraver (date):10:0:1:1(900000:0) | more than 500000 threads",
        "#Paraver (date):10:0:1:2(1:0, | expected a task's threads and node"
      })
  void aBadHeaderIsRefused(String header, String cause) {
    assertThatThrownBy(() -> load(header + "\n")).hasMessageContainingAll("t.prv:1: ", cause);
  }

  @Test
  void messagesPairAsTheirRecordsSayAlsoAgainstTheClocks() throws IOException {
    RunView run =
        load(
            TWO_TASKS
                + """
                2:0:1:2:1:10:50000001:2
                2:0:1:2:1:90:50000001:0
                3:0:1:1:1:95:96:0:1:2:1:5:300:1:0
                3:0:1:1:1:100:110:0:1:2:1:10:90:2:0
                2:0:1:2:1:1000:1:1
                """);
    assertThat(lines(run, "messages", "bytes", "received_s"))
        .containsExactlyInAnyOrder("1,0.000300000", "2,0.000090000");
    assertThat(calls(run, "rank-1")).contains("MPI_Recv,,0.000080000,0.000080000");
  }

  /** Task 1 was in a collective at the start, and task 2 reaches the last one too late. */
  @Test
  void theCollectivesOfAChoppedTraceStayInStep() throws IOException {
    String enter = ":50000002:10:50100004:1\n";
    String trace =
        """
        #20270101:CUTTER:WXPARAVER:whole.prv:5000:5000:6000
        1:0:1:1:1:5000:5110:13
        2:0:1:2:1:5100@2:0:1:1:1:5110:50000002:0
        2:0:1:2:1:5110:50000002:0
        2:0:1:1:1:5200@2:0:1:2:1:5500@2:0:1:1:1:5510:50000002:0
        2:0:1:2:1:5510:50000002:0
        2:0:1:1:1:5900@2:0:1:1:1:6000:50000002:0
        2:0:1:2:1:6000:60000019:0
        """;
    RunView run = load(TWO_TASKS.replace(":1000:", ":6000:") + trace.replace("@", enter));
    assertThat(lines(run, "collectives", "calls")).containsExactly("2");
    assertThat(calls(run, "rank-0"))
        .contains("MPI_Allreduce,,0.000410000,0.000300000")
        .anyMatch(call -> call.startsWith("Group Communication,,0.000110000"));
    assertThat(lines(run, "balance", "rank", "in_mpi_s")).contains("rank-0,0.000520000");
    assertThat(Replay.anomalyKinds(run)).containsOnly("chopped", "unfinished_collective");
    assertThat(Summary.of(run).status()).isEqualTo("complete");
    assertThat(Findings.of(run)).noneMatch(Finding::isError);
  }

  @Test
  void inBurstModeTheTimeBetweenBurstsIsMpi() throws IOException {
    RunView run =
        load(
            TWO_TASKS
                + """
                2:0:1:1:1:0:40000018:2
                1:0:1:1:1:0:300:1
                1:0:1:2:1:0:800:1
                1:0:1:2:1:800:1000:12
                1:0:1:1:1:900:1000:1
                """);
    assertThat(lines(run, "balance", "compute_s")).contains("0.000400000");
    assertThat(Replay.anomalyKinds(run)).containsExactly("bursts_only");
  }

  /** Serial code for 400 us, then a region in which the worker takes 600 us and its master 100. */
  @Test
  void idleThreadsCountAsExtraeHasThem() throws IOException {
    pcf =
        """
        EVENT_TYPE
        0 60000018 Executed OpenMP parallel function
        VALUES
        3 sweep._omp_fn.0
        EVENT_TYPE
        0 60000118 Its line
        VALUES
        3 12 (sweep.c, app)
        """;
    RunView run =
        load(
            """
            #Paraver (date):1000:0:1:1(2:0)
            1:0:1:1:1:0:400:1
            1:0:1:1:2:0:400:2
            1:0:1:1:1:400:500:1
            2:0:1:1:1:400:60000018:3:60000118:3
            1:0:1:1:2:400:1000:1
            2:0:1:1:2:400:60000018:3:60000118:3
            1:0:1:1:1:500:1000:7
            2:0:1:1:1:500:60000018:0:60000118:0
            2:0:1:1:2:900:60000018:0:60000118:0
            2:0:1:1:1:1000:50000003:32:50000003:0
            """);
    assertThat(lines(run, "efficiency?by=run", "thread_efficiency")).containsExactly("0.55");
    assertThat(lines(run, "balance", "idle_s")).containsExactly("0.000900000");
    assertThat(lines(run, "call_paths", "path", "source", "inclusive_s"))
        .contains("!$omp implicit barrier,sweep.c:12,0.000500000");
  }

  @Test
  void callsOnFilesHaveTheirNamesAndBytes() throws IOException {
    pcf =
        """
        EVENT_TYPE
        0 40000004 I/O
        VALUES
        2 write()
        11 open()
        EVENT_TYPE
        0 40000059 Filename
        VALUES
        1 out.dat
        """;
    RunView run =
        load(
            TWO_TASKS
                + """
                2:0:1:1:1:0:40000004:11:40000010:5:40000059:1
                2:0:1:1:1:10:40000004:0
                2:0:1:1:1:100:40000004:2:40000010:5:40000011:4096
                2:0:1:1:1:300:40000004:0
                2:0:1:1:1:400:50000005:145:50000110:100
                2:0:1:1:1:410:40000004:2:40000010:6:40000011:128
                2:0:1:1:1:420:40000004:0
                2:0:1:1:1:1000:50000005:0
                """);
    assertThat(lines(run, "files", "file", "writes", "written_bytes"))
        .contains("out.dat,1,4096", "(MPI-IO),1,100");
    assertThat(lines(run, "balance?rank=rank-0", "io_s")).containsExactly("0.000810000");
  }

  @Test
  void samplesDivideTheTimeBetweenCalls() throws IOException {
    pcf = "EVENT_TYPE\n0 30000000 Sampled\n0 30000001 Sampled\nVALUES\n3 main\n4 fast\n5 slow\n";
    StringBuilder trace = new StringBuilder(TWO_TASKS);
    for (int time = 0; time <= 1000; time += 10) {
      trace.append(
          String.format(
              Locale.ROOT, "2:0:1:1:1:%d:30000000:%d:30000001:3\n", time, time < 250 ? 4 : 5));
    }
    Map<String, Double> seconds =
        Csv.parse(Replay.csv(load(trace.toString()), "call_paths")).stream()
            .collect(
                Collectors.toMap(
                    row -> row.get("path"),
                    row -> Double.valueOf(row.get("inclusive_s")),
                    Double::sum));
    assertThat(seconds.get("main/fast")).isCloseTo(250e-6, within(15e-6));
    assertThat(seconds.get("main/slow")).isCloseTo(750e-6, within(15e-6));
  }
}
