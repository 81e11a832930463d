package io.echogram.cli;

import static io.echogram.testsupport.Fixtures.sample;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.echogram.cli.broker.Ports;
import io.echogram.server.Tables;
import io.echogram.server.table.Table;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The packaged command, as a user meets it. */
class CommandLineIT {
  @TempDir Path folder;

  @Test
  void javasOwnComplaintAboutItsOptionsIsShown() {
    Map<String, String> tooSmall = Map.of("ECHOGRAM_JAVA_OPTS", "-Xmx16m");
    try (Echogram refused = Echogram.startWith(tooSmall, folder, "ingest", "--help")) {
      assertThat(refused.awaitExit()).isNotZero();
      assertThat(refused.out() + refused.err()).contains("heap");
    }
  }

  @Test
  void severalAnalysesRunAtOnceAndLeaveOnlyTheirResults(@TempDir Path temporary)
      throws IOException {
    Path zipped = folder.resolve("späte spur.trace.gz");
    try (OutputStream out = new GZIPOutputStream(Files.newOutputStream(zipped))) {
      Files.copy(sample("late_sender.trace"), out);
    }
    Map<String, String> environment = Map.of("ECHOGRAM_JAVA_OPTS", "-Djava.io.tmpdir=" + temporary);
    try (Echogram first = Echogram.startWith(environment, folder, "analyze", zipped.getFileName());
        Echogram second =
            Echogram.startWith(
                environment, folder, "analyze", "-", "--out", "piped", "--with", "messages")) {
      try (OutputStream in = second.process().getOutputStream()) {
        Files.copy(sample("late_sender.trace"), in);
      }

      assertThat(List.of(first.awaitExit(), second.awaitExit()))
          .as("%s%s", first.err(), second.err())
          .containsOnly(0);
      assertThat(first.err() + second.err()).isEmpty();
      assertThat(first.out()).contains("späte spur: complete", "Busiest links", "Slowest links");
    }
    assertThat(temporary).isEmptyDirectory();
    try (Stream<Path> made = Files.list(folder)) {
      Path results =
          made.filter(path -> path.getFileName().toString().matches("späte_spur-\\d{8}-\\d{6}"))
              .findFirst()
              .orElseThrow();
      assertThat(results.resolve("links.csv"))
          .hasSameTextualContentAs(folder.resolve("piped/links.csv"));
      assertThat(results.resolve("messages.csv")).doesNotExist();
    }
    long receives =
        Files.readAllLines(sample("late_sender.trace")).stream()
            .filter(line -> line.startsWith("16 "))
            .count();
    assertThat(Csv.read(folder.resolve("piped/messages.csv"))).hasSize((int) receives);
  }

  @Test
  void filesAndHttpGiveTheSameResults() throws IOException {
    SharedServer server = SharedServer.get();
    Echogram.run(
        0, folder, "ingest", sample("halo.trace"), "--bootstrap-servers", server.kafka(), "--wait");

    Echogram.run(0, folder, "analyze", sample("halo.trace"), "--out", "local");
    Echogram.run(0, folder, "analyze", "halo", "--server", server.api().url(), "--out", "remote");

    for (String results : List.of("local", "remote")) {
      ObjectNode summary =
          (ObjectNode)
              new ObjectMapper().readTree(folder.resolve(results + "/summary.json").toFile());
      JsonNode served = server.api().json(Api.run("halo"));
      assertThat(summary.<JsonNode>set("created", served.get("created"))).isEqualTo(served);
      for (Table table : Tables.ALL) {
        Path file = folder.resolve(results).resolve(table.name() + ".csv");
        if (Files.exists(file)
            || List.of("links", "windows", "unmatched", "ranks").contains(table.name())) {
          assertThat(file)
              .content()
              .as("%s", file)
              .isEqualTo(server.api().text(Api.run("halo") + "/" + table.name() + "?format=csv"));
        }
      }
    }
  }

  @ParameterizedTest
  @CsvSource({"missing, no such file", "empty, empty", "binary, binary", "prose, Paje"})
  void whatIsNoTraceGetsOneLineAndLeavesNothing(String name, String cause, @TempDir Path temporary)
      throws IOException {
    Path file = folder.resolve("input");
    switch (name) {
      case "empty" -> Files.createFile(file);
      case "binary" -> Files.write(file, new byte[] {0x7F, 'E', 'L', 'F', 2, 1, 1, 0, 0, 0, 0, 0});
      case "prose" -> Files.writeString(file, "Dear reader,\nthis is no trace.\n");
      default -> {}
    }

    try (Echogram command =
        Echogram.startWith(
            Map.of("ECHOGRAM_JAVA_OPTS", "-Djava.io.tmpdir=" + temporary),
            folder,
            "analyze",
            "input",
            "--out",
            "results")) {
      assertThat(command.awaitExit()).isEqualTo(2);
      assertThat(command.err()).hasLineCount(1).contains("input").containsIgnoringCase(cause);
      assertThat(command.out()).isEmpty();
    }
    assertThat(folder.resolve("results")).doesNotExist();
    assertThat(temporary).isEmptyDirectory();
  }

  @Test
  void aTakenPortIsNamed() throws IOException {
    try (ServerSocket taken = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      Echogram command =
          Echogram.run(3, folder, "serve", "--port", taken.getLocalPort(), "--kafka-port", 0);

      assertThat(command.err()).hasLineCount(1).contains(":" + taken.getLocalPort(), "--port");
    }
  }

  @Test
  void anUnreachableBrokerIsNamed() {
    String nobody = "127.0.0.1:" + Ports.free();

    Echogram command =
        Echogram.run(3, folder, "ingest", sample("otf2/halo"), "--bootstrap-servers", nobody);

    assertThat(command.err()).hasLineCount(1).contains(nobody, "echogram serve");
  }

  @ParameterizedTest
  @ValueSource(strings = {"analyze", "serve", "ingest", "watch", "check", "compare", "export"})
  void everyCommandHasHelpWithAnExample(String command) {
    assertThat(Echogram.run(0, folder, command, "--help").out())
        .contains("Example", "  echogram " + command);
  }

  @Test
  void wrongUsageIsOneLine() {
    assertThat(Echogram.run(2, folder, "analyze", "x", "--windw", "1ms").err())
        .hasLineCount(1)
        .contains("--windw");
    assertThat(Echogram.run(2, folder, "analyze", sample("otf/ring"), "--window", "fast").err())
        .hasLineCount(1)
        .contains("'fast'");
  }
}
