package io.echogram.cli;

import static io.echogram.cli.Replay.rows;
import static io.echogram.testsupport.Fixtures.corpus;
import static io.echogram.testsupport.Fixtures.requireTool;
import static io.echogram.testsupport.Fixtures.sample;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import io.echogram.analysis.measure.TooLargeException;
import io.echogram.analysis.measure.network.Flows;
import io.echogram.analysis.run.Query;
import io.echogram.analysis.run.RunView;
import io.echogram.ingest.record.BatchSink;
import io.echogram.server.table.Row;
import io.echogram.testsupport.Fixtures;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The load on the physical network, against SimGrid's routes and model and against arithmetic. */
class NetworkTest {
  private static final Replay REPLAY = new Replay(3, 500, 1000);

  /** Hosts h0 to h3 on either side of a cable of 1 MB a second, without latency. */
  private static final String DUMBBELL =
      """
      <?xml version="1.0"?>
      <!DOCTYPE platform SYSTEM "https://simgrid.org/simgrid.dtd">
      <platform version="4.1"><zone id="z" routing="Full">
        <host id="h0" speed="1Gf"/><host id="h1" speed="1Gf"/>
        <host id="h2" speed="1Gf"/><host id="h3" speed="1Gf"/>
        <link id="side0" bandwidth="1GBps" latency="0s"/><link id="side1" bandwidth="1GBps" latency="0s"/>
        <link id="middle" bandwidth="1MBps" latency="0s" sharing_policy="SHARING"/>
        <route src="h0" dst="h2"><link_ctn id="side0"/><link_ctn id="middle"/></route>
        <route src="h1" dst="h3"><link_ctn id="side1"/><link_ctn id="middle"/></route>
      </zone></platform>
      """;

  /** Ranks 0 and 1 send at once; 2 and 3 receive after a second's sleep. */
  private static final String PROGRAM =
      """
      #include <mpi.h>
      #include <stdlib.h>
      #include <unistd.h>
      int main(int argc, char **argv) {
        int rank;
        MPI_Init(&argc, &argv);
        MPI_Comm_rank(MPI_COMM_WORLD, &rank);
        int size = atoi(argv[1]);
        char *data = calloc(size, 1);
        if (rank < 2) {
          MPI_Send(data, size, MPI_BYTE, rank + 2, 0, MPI_COMM_WORLD);
        } else {
          sleep(1);
          MPI_Recv(data, size, MPI_BYTE, rank - 2, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        }
        return MPI_Finalize();
      }
      """;

  @TempDir static Path folder;

  @AfterAll
  static void close() {
    REPLAY.close();
  }

  @Test
  void nonblockingLoadsTheLinksOfSimGridsRoutes() throws IOException {
    RunView run = onFiveHosts("nonblocking");

    assertThat(
            rows(run, "network").stream()
                .map(row -> line(row, "network_link", "messages", "bytes")))
        .containsExactlyInAnyOrderElementsOf(
            Files.readAllLines(corpus("smpi/nonblocking.network.csv")).stream().skip(1).toList());
    assertThat(Replay.anomalyKinds(run)).doesNotContain("default_placement", "unrouted_message");
  }

  @Test
  void usersHostsRoutesAndHopsFollowThePlatformFile() {
    RunView run = REPLAY.load(sample("halo.trace"));
    Row across =
        rows(run, "routes").stream()
            .filter(row -> row.text("route").contains("uplink_UP"))
            .findFirst()
            .orElseThrow();
    String[] pair = {"sender=" + across.text("sender"), "receiver=" + across.text("receiver")};
    Row link = rows(run, "links", pair).get(0);

    assertThat(across.number("route_latency_s")).isCloseTo(32e-6, within(1e-12));
    assertThat(across.number("bottleneck_bytes_per_s")).isEqualTo(1.25e9);
    assertThat(across.number("achieved_share")).isBetween(0.01, 1.0);
    assertThat(rows(run, "hops", pair))
        .extracting(hop -> hop.text("network_link"))
        .containsExactly(across.text("route").split(" > "));
    assertThat(rows(run, "hosts", pair))
        .extracting(row -> line(row, "from_host", "to_host", "messages", "bytes"))
        .containsExactly(
            line(across, "from_host", "to_host") + "," + line(link, "messages", "bytes"));
    List<Row> users = rows(run, "network_users", "network_link=uplink_UP");
    assertThat(users).isSortedAccordingTo(Comparator.comparingLong(user -> -user.integer("bytes")));
    assertThat(users.stream().mapToDouble(user -> user.number("share")).sum())
        .isCloseTo(1, within(1e-9));
    assertThat(sum(users, "bytes"))
        .isEqualTo(sum(rows(run, "network", "network_link=uplink_UP"), "bytes"));
    assertThat(
            rows(run, "network_windows", "top=2").stream()
                .map(row -> row.text("network_link"))
                .distinct())
        .containsExactlyInAnyOrderElementsOf(
            rows(run, "network").stream().limit(2).map(row -> row.text("network_link")).toList());
  }

  @ParameterizedTest
  @CsvSource({"1ms", "7us", "333333ns"})
  void windowsAndRangesAddUpToTheByte(String width) {
    RunView run = REPLAY.load(sample("halo.trace"));
    String link = "network_link=uplink_UP";
    String cut = run.end() / 3 + "ns";

    for (String column : List.of("messages", "bytes")) {
      long whole = sum(rows(run, "network_users", link), column);
      assertThat(whole).isPositive();
      assertThat(sum(rows(run, "network_windows", link, "window=" + width), column))
          .isEqualTo(whole);
      for (String table : List.of("network", "network_users")) {
        assertThat(
                sum(rows(run, table, link, "to=" + cut), column)
                    + sum(rows(run, table, link, "from=" + cut), column))
            .isEqualTo(whole);
      }
    }
  }

  @Test
  void aRunningRunShowsItsLoadSoFar() {
    List<Long> seen = new ArrayList<>();
    BatchSink watched =
        Tap.behind(
            REPLAY,
            () -> {
              RunView run = REPLAY.runs().open("live");
              long bytes = sum(rows(run, "network_windows", "network_link=uplink_UP"), "bytes");
              assertThat(sum(rows(run, "network_users", "network_link=uplink_UP"), "bytes"))
                  .isEqualTo(bytes);
              seen.add(bytes);
            });

    Replay.trace(sample("halo.trace")).read("live", watched, 500);

    assertThat(seen).isSorted();
    assertThat(seen.stream().distinct()).hasSizeGreaterThan(5);
  }

  @Test
  void aTinyWindowIsWidenedUnlessTheQueryInsists() {
    RunView run = REPLAY.load(sample("halo.trace"), "--window=1ns");

    assertThat(Replay.csv(run, "network_windows"))
        .isEqualTo(Replay.csv(REPLAY.load(sample("halo.trace")), "network_windows"));
    assertThatThrownBy(() -> rows(run, "network_windows", "window=1ns"))
        .isInstanceOf(TooLargeException.class);
  }

  @Test
  void sendsWhoseReceivesSimGridLeftOutStillLoadTheNetwork() throws IOException {
    RunView run = onFiveHosts("polling");

    assertThat(sum(rows(run, "hosts"), "messages")).isEqualTo(3);
    assertThat(sum(rows(run, "hosts"), "bytes")).isEqualTo(sum(rows(run, "unmatched"), "bytes"));
    assertThat(rows(run, "network"))
        .isNotEmpty()
        .allSatisfy(
            link ->
                assertThat(link.integer("estimated_messages")).isEqualTo(link.integer("messages")));
    assertThat(rows(run, "routes"))
        .allSatisfy(route -> assertThat(route.number("achieved_share")).isNaN());
  }

  @Test
  void deadlockedSendsNeverTravelled() throws IOException {
    assertThat(rows(onFiveHosts("deadlock_send"), "network")).isEmpty();
  }

  @Test
  void keyedLinksAreSaidToHaveNoRoutes() {
    RunView run =
        REPLAY.load(corpus("paje/pajeng_links.trace"), "--platform=" + sample("platform.xml"));

    assertThat(Replay.anomalyKinds(run)).contains("unrouted_message");
  }

  /** SimGrid's SMPI model lets a message of 64 KiB or more have 0.940694 of a link. */
  @Test
  void aSaturatedLinkRanksFirstAtWhatTheModelAllows() throws Exception {
    RunView run = simulate("saturated", "SHARED", 4_000_000, "--cfg=network/crosstraffic:0");
    Row first = rows(run, "network").get(0);

    assertThat(line(first, "network_link", "messages", "bytes")).isEqualTo("middle,2,8000000");
    assertThat(first.number("utilisation_peak")).isCloseTo(0.940694, within(0.002));
    assertThat(first.number("utilisation_mean")).isCloseTo(8 / (1 + 8 / 0.940694), within(0.002));
    assertThat(rows(run, "network", "to=1s")).as("before the receivers came").isEmpty();
    assertThat(rows(run, "routes"))
        .hasSize(2)
        .allSatisfy(
            route ->
                assertThat(route.number("achieved_share")).isCloseTo(0.940694 / 2, within(0.002)));
    assertThat(Replay.anomalyKinds(run))
        .as("the run had no hostfile")
        .doesNotContain("default_placement");
  }

  @Test
  void aFatPipeCapsEachFlow() throws Exception {
    RunView run = simulate("fatpipe", "FATPIPE", 4_000_000, "--cfg=network/crosstraffic:0");

    assertThat(rows(run, "network").get(0).number("utilisation_peak"))
        .isCloseTo(0.940694, within(0.002));
  }

  @Test
  void anEagerMessageHasTravelledBeforeItsReceiveIsPosted() throws Exception {
    RunView run = simulate("eager", "SHARED", 1000, "--cfg=smpi/async-small-thresh:2000");

    assertThat(sum(rows(run, "network", "network_link=middle", "to=1s"), "bytes")).isEqualTo(2000);
    assertThat(rows(run, "network").get(0).number("utilisation_peak")).isLessThan(1);
  }

  /** Every message is in transfer for the whole run, which is too many cells to store. */
  @Test
  void anAllToAllOfLongTransfersIsSpreadFromTheMessages() throws IOException {
    StringBuilder text = new StringBuilder();
    List<String> lines = Files.readAllLines(sample("halo.trace"));
    lines.stream()
        .filter(line -> line.matches("([#%]|[0-6] ).*"))
        .forEach(line -> text.append(line).append('\n'));
    String[] start =
        lines.stream().filter(line -> line.startsWith("15 ")).findFirst().orElseThrow().split(" ");
    for (String format :
        List.of(
            "15 0 %s 0 PTP %2$d %2$d_%3$d_0_%4$d 49000\n",
            "16 0.49 %s 0 PTP %3$d %2$d_%3$d_0_%4$d\n")) {
      for (int pair = 0; pair < 256; pair++) {
        text.append(
            String.format(Locale.ROOT, format, start[2], 1 + pair / 16, 1 + pair % 16, pair));
      }
    }
    Path trace = Files.writeString(folder.resolve("all.trace"), text);

    try (Replay replay = new Replay(1, 1000, 1000)) {
      RunView run =
          replay.load(
              trace, "--platform=" + sample("platform.xml"), "--hostfile=" + sample("hostfile"));

      assertThat(run.cells(Flows.MEASURE, Query.ALL).size()).as("cells kept").isLessThan(500);
      // Eight hosts send to eight, 100 bytes each in each of 490 windows.
      assertThat(rows(run, "network_windows", "network_link=uplink_UP", "to=0.49"))
          .hasSize(490)
          .allSatisfy(window -> assertThat(window.integer("bytes")).isEqualTo(6400));
    }
  }

  private static RunView onFiveHosts(String name) throws IOException {
    Path hosts =
        Files.writeString(folder.resolve("five"), "Tremblay\nJupiter\nFafard\nGinette\nBourassa\n");
    return REPLAY.load(
        corpus("smpi/" + name + ".trace"),
        "--platform=" + corpus("platforms/config_tracing.xml"),
        "--hostfile=" + hosts);
  }

  private static RunView simulate(String name, String sharing, int bytes, String option)
      throws Exception {
    requireTool("smpirun");
    if (!Files.exists(folder.resolve("pairs"))) {
      Files.writeString(folder.resolve("pairs.c"), PROGRAM);
      Fixtures.run(folder, "smpicc", "pairs.c", "-o", "pairs");
    }
    Files.writeString(folder.resolve(name + ".xml"), DUMBBELL.replace("SHARING", sharing));
    String command =
        String.format(
            Locale.ROOT,
            "smpirun -np 4 -platform %1$s.xml -trace -trace-file %1$s.trace --cfg=tracing/precision:9"
                + " --cfg=tracing/smpi/display-sizes:yes --cfg=smpi/simulate-computation:no %2$s ./pairs %3$s",
            name,
            option,
            bytes);
    Fixtures.run(folder, command.split(" "));
    return REPLAY.load(folder.resolve(name + ".trace"));
  }

  private static long sum(List<Row> rows, String column) {
    return rows.stream().mapToLong(row -> row.integer(column)).sum();
  }

  private static String line(Row row, String... columns) {
    return String.join(",", Stream.of(columns).map(row::text).toList());
  }
}
