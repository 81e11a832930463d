package io.echogram.cli.feeds;

import static io.echogram.testsupport.Fixtures.sample;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import com.fasterxml.jackson.databind.JsonNode;
import io.echogram.cli.Api;
import io.echogram.cli.Echogram;
import io.echogram.cli.broker.Ports;
import io.echogram.server.http.Access;
import io.echogram.server.http.Token;
import io.echogram.server.http.WebServer;
import io.echogram.testsupport.Fixtures;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.StringSerializer;
import org.apache.kafka.streams.StreamsConfig;
import org.apache.kafka.streams.state.RocksDBConfigSetter;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.rocksdb.Options;

class MetricsIT {
  private static final String HOSTILE_RUN = "a\"} 1 # b\\n{c=\"<i>é";
  private static final String HOSTILE_RANK = "x\\\"},le=\"1\\";

  @TempDir Path folder;

  /** Keeps the stores from opening, and so the pipeline in its rebalance. */
  public static final class SlowDisk implements RocksDBConfigSetter {
    static final CompletableFuture<Void> REACHED = new CompletableFuture<>();
    static final CompletableFuture<Void> RELEASED = new CompletableFuture<>();

    @Override
    public void setConfig(String store, Options options, Map<String, Object> settings) {
      REACHED.complete(null);
      RELEASED.join();
    }

    @Override
    public void close(String store, Options options) {}
  }

  @Test
  void aRunningRunShowsItsTotalsAndItsTenBusiestLinks() throws IOException {
    Map<String, Long> bytes = new HashMap<>();
    List<String[]> recorded =
        Files.readAllLines(sample("mixed.truth")).stream()
            .map(line -> line.split(","))
            .filter(cells -> cells[5].equals("1"))
            .toList();
    recorded.forEach(
        cells ->
            bytes.merge(
                "receiver=\"%s\",run=\"live\",sender=\"%s\"".formatted(cells[1], cells[0]),
                Long.parseLong(cells[2]),
                Long::sum));
    try (OwnServer server = OwnServer.ready("totals", folder)) {
      server.load("done", sample("late_sender.trace"));
      server.leaveRunning("live", sample("mixed.trace"));
      server.leaveRunning("stuck", sample("deadlock.trace"));
      sendRubbish(server);

      String text =
          awaitLines(
              server,
              "echogram_messages " + (recorded.size() + 3.0),
              "echogram_rejected_records_total 1.0",
              "echogram_lag_records 0.0",
              "echogram_run_messages_total{run=\"live\"} " + (double) recorded.size(),
              "echogram_run_pending_sends{run=\"stuck\"} 4.0");

      assertThat(text.lines())
          .contains(
              "echogram_ready 1.0",
              "echogram_runs{status=\"running\"} 2.0",
              "echogram_runs{status=\"complete\"} 1.0")
          .noneMatch(
              line -> line.contains("run=\"done\"") && !line.startsWith("echogram_run_findings"));
      assertThat(text)
          .contains("\nechogram_anomalies{kind=\"any_source_repaired\"")
          .contains("\nkafka_stream_thread_process_total{");
      assertThat(bytes).hasSizeGreaterThan(10);
      Map<String, Double> shown = series(text, "echogram_link_bytes_total");
      shown.forEach((link, value) -> assertThat(value.longValue()).isEqualTo(bytes.get(link)));
      assertThat(shown.values().stream().map(Double::longValue))
          .containsExactlyInAnyOrderElementsOf(
              bytes.values().stream().sorted(Comparator.reverseOrder()).limit(10).toList());

      server.pipeline().delete("live");
      assertThat(awaitLines(server, "echogram_messages 3.0", "echogram_pending_sends 4.0"))
          .doesNotContain("run=\"live\"");
    }
  }

  /** Two ranks make 200 steps of 100 ms, and 50 of 400 ms in which only one of them computes. */
  @Test
  void aRunningRunHasItsStepsItsEfficiencyAndItsIncidents() throws IOException {
    List<String> lines = new ArrayList<>();
    long time = 0;
    for (int step = 0; step < 250; step++) {
      long end = time + (step < 200 ? 100 : 400);
      for (String rank : List.of("a", "b")) {
        String line = "{\"type\":\"%s\",\"time_ns\":%d000000,\"rank\":\"" + rank + "\"%s}";
        long entry = rank.equals("a") ? end : time + 100;
        lines.add(line.formatted("enter", entry, ",\"function\":\"MPI_Barrier\""));
        lines.add(line.formatted("leave", end, ""));
      }
      time = end;
    }
    try (OwnServer server = OwnServer.ready("health", folder)) {
      server.leaveRunning("slow", Files.write(folder.resolve("slow.jsonl"), lines));
      String text =
          awaitLines(
              server,
              "echogram_run_steps_total{run=\"slow\"} 250.0",
              "echogram_run_incidents{kind=\"slowdown\",run=\"slow\"} 1.0",
              "echogram_run_incidents{kind=\"stalled\",run=\"slow\"} 0.0");

      assertThat(series(text, "echogram_run_step_rate").get("run=\"slow\""))
          .isCloseTo(2.5, withinPercentage(1));
      assertThat(series(text, "echogram_run_efficiency").get("factor=\"parallel\",run=\"slow\""))
          .isCloseTo((40 + 25) / 80.0, withinPercentage(1));
      assertThat(server.api().json(Api.run("slow")).get("incident").asText()).isEqualTo("slowdown");
    }
  }

  @Test
  void onlyTheTwentyLatestRunningRunsGetSeries() {
    try (OwnServer server = OwnServer.ready("many", folder)) {
      server.leaveRunning("oldest", sample("late_sender.trace"));
      awaitLines(server, "echogram_messages 3.0");
      for (int run = 0; run < 20; run++) {
        server.leaveRunning("run" + run, sample("late_sender.trace"));
      }

      String text = awaitLines(server, "echogram_messages 63.0");

      assertThat(series(text, "echogram_run_messages_total")).hasSize(20);
      assertThat(text).contains("echogram_runs{status=\"running\"} 21.0").doesNotContain("oldest");
    }
  }

  @Test
  void promtoolPassesItAndPrometheusGetsHostileNamesBack() throws Exception {
    Fixtures.requireTool("promtool");
    Path trace =
        Files.writeString(
            folder.resolve("hostile.trace"),
            Files.readString(sample("mixed.trace"))
                .replaceAll("\"rank-(\\d)\"", "r$1-@@")
                .replace("@@", HOSTILE_RANK));
    int port = Ports.free();
    URI url = URI.create("http://127.0.0.1:" + port);
    Access withToken =
        new Access("127.0.0.1", port, true, url, new Token(Prometheus.TOKEN, ""), null);
    try (OwnServer server = OwnServer.ready("hostile", folder);
        WebServer unused = WebServer.start(server.pipeline(), withToken);
        Prometheus prometheus =
            Prometheus.scraping(new Api(withToken.advertised().toString()), folder)) {
      server.leaveRunning(HOSTILE_RUN, trace);

      assertThat(prometheus.await("echogram_link_messages_total"))
          .allSatisfy(
              link -> {
                JsonNode labels = link.get("metric");
                assertThat(labels.get("run").asText()).isEqualTo(HOSTILE_RUN);
                assertThat(labels.get("sender").asText().substring(3)).isEqualTo(HOSTILE_RANK);
                assertThat(labels.has("le")).isFalse();
              });

      Path scrape = Files.writeString(folder.resolve("scrape"), server.api().text("/metrics"));
      Process lint =
          new ProcessBuilder("promtool", "check", "metrics")
              .redirectInput(scrape.toFile())
              .redirectErrorStream(true)
              .start();
      assertThat(new String(lint.getInputStream().readAllBytes(), UTF_8)).isEmpty();
      assertThat(lint.waitFor()).isZero();
    }
  }

  @Test
  void aRebalanceLeavesTheHealthAndHidesTheRuns() {
    Map<String, Object> slow =
        Map.of(StreamsConfig.ROCKSDB_CONFIG_SETTER_CLASS_CONFIG, SlowDisk.class);
    try (OwnServer server = OwnServer.start("rebalancing", folder, slow)) {
      try {
        Echogram.await("the opening of a store", SlowDisk.REACHED::isDone);

        assertThat(server.api().send("GET", "/health").statusCode()).isEqualTo(503);
        assertThat(server.api().text("/metrics"))
            .contains("\nechogram_ready 0.0\n")
            .contains("\nechogram_pipeline_state{state=\"rebalancing\"} 1.0\n")
            .contains("\nkafka_stream_alive_stream_threads{")
            .doesNotContain("echogram_messages");
      } finally {
        SlowDisk.RELEASED.complete(null);
      }
      awaitLines(server, "echogram_ready 1.0", "echogram_messages 0.0");
    }
  }

  private static void sendRubbish(OwnServer server) {
    var cluster = server.pipeline().cluster();
    try (KafkaProducer<String, String> producer =
        new KafkaProducer<>(
            cluster.config(Map.of()), new StringSerializer(), new StringSerializer())) {
      var unused = producer.send(new ProducerRecord<>(cluster.topics().events(), "not Avro"));
    }
  }

  private static String awaitLines(OwnServer server, String... lines) {
    Echogram.await(
        String.join(", ", lines),
        () -> server.api().text("/metrics").lines().toList().containsAll(List.of(lines)));
    return server.api().text("/metrics");
  }

  /** The values of one metric, by the text of their labels. */
  private static Map<String, Double> series(String text, String name) {
    Map<String, Double> values = new HashMap<>();
    text.lines()
        .filter(line -> line.startsWith(name + "{"))
        .map(line -> line.substring(name.length() + 1).split("} "))
        .forEach(halves -> values.put(halves[0], Double.parseDouble(halves[1])));
    return values;
  }
}
