package io.echogram.cli.sources;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.echogram.cli.Api;
import io.echogram.cli.Echogram;
import io.echogram.cli.SharedServer;
import io.echogram.cli.faults.Topic;
import io.echogram.schemas.wire.BuiltInRegistry;
import io.echogram.schemas.wire.Cluster;
import io.echogram.schemas.wire.Topics;
import io.echogram.server.Tables;
import io.echogram.server.table.Table;
import io.echogram.testsupport.Fixtures;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs that are fed by several processes, by other programs, and by none any more. */
class SourcesIT {
  private static final Path PRODUCER =
      Fixtures.ROOT.resolve("examples/python-producer/simulate.py").toAbsolutePath();
  @TempDir Path folder;
  private final SharedServer server = SharedServer.get();
  private final Api api = server.api();

  @Test
  void partsThatAreKilledAtRandomEndLikeOneIngest() throws Exception {
    Path archive = Fixtures.sample("otf2/halo").toAbsolutePath();
    server.load("undisturbed", archive);
    // So slow that no part is through before it is killed.
    double speed = api.json(Api.run("undisturbed")).get("duration_s").asDouble() / 40;
    Random random = new Random(Long.getLong("echogram.seed", 1));
    List<Echogram> parts = new ArrayList<>();
    try {
      IntStream.range(0, 3).forEach(part -> parts.add(part(archive, part, "--speed=" + speed)));
      for (int kill = 0; kill < 4; kill++) {
        int part = random.nextInt(parts.size());
        long before = events("killed", part);
        Echogram.await(
            "progress",
            () -> events("killed", part) > before || !parts.get(part).process().isAlive());
        Thread.sleep(random.nextInt(500));
        parts.get(part).kill();
        parts.set(part, part(archive, part, "--speed=" + speed));
      }
    } finally {
      parts.forEach(Echogram::close);
    }
    assertThat(api.json(Api.run("killed")).get("status").asText()).isEqualTo("running");
    IntStream.range(0, 3)
        .mapToObj(part -> part(archive, part, "--wait"))
        .toList()
        .forEach(part -> assertThat(part.awaitExit()).as(part.err()).isZero());
    assertThat(api.awaitEnd("killed").get("sources").findValuesAsText("status"))
        .containsExactly("ended", "ended", "ended");
    for (Table table : Tables.ALL) {
      String path = "/" + table.name() + "?format=csv&limit=1000000";
      assertThat(api.text(Api.run("killed") + path))
          .as(table.name())
          .isEqualTo(api.text(Api.run("undisturbed") + path));
    }
  }

  @Test
  void aFeedThatStopsIsNamedAndItsRunCanBeFinished() throws Exception {
    MadeEvents.random(new Random(1), 4, 50)
        .write(folder.resolve("events.jsonl"), rank -> rank < 3, new Random(1));
    try (Echogram ingest =
        Echogram.start(
            folder,
            "ingest",
            "events.jsonl",
            "--follow",
            "--run",
            "stopped",
            "--bootstrap-servers",
            server.kafka())) {
      Echogram.await("events", () -> events("stopped", 0) > 0);
      ingest.kill();
    }
    Echogram.await(
        "silence",
        () -> api.json(Api.run("stopped")).at("/sources/0/status").asText().equals("silent"));
    // Clients share an answer for a second.
    Echogram.await(
        "the finding", () -> api.text(Api.run("stopped") + "/findings").contains("feed_stopped"));
    String findings = api.text(Api.run("stopped") + "/findings");
    assertThat(findings)
        .contains("feed_stopped", "Repeat the ingest command")
        .doesNotContain("stall", "partner");

    assertThat(Echogram.run(0, folder, "finish", "stopped", "--server", api.url()).out())
        .contains("finished as incomplete");
    JsonNode summary = api.json(Api.run("stopped"));
    assertThat(summary.get("status").asText()).isEqualTo("incomplete");
    assertThat(summary.at("/sources/0/status").asText()).isEqualTo("abandoned");
    assertThat(api.json(Api.run("stopped") + "/findings").findValuesAsText("severity"))
        .doesNotContain("error");
  }

  @Test
  void jsonLinesComeThroughStandardInput() throws Exception {
    MadeEvents made = MadeEvents.random(new Random(2), 4, 50);
    Path file = made.write(folder.resolve("events.jsonl"), rank -> true, new Random(2));
    try (Echogram ingest =
        Echogram.start(
            folder,
            "ingest",
            "-",
            "--run",
            "piped-events",
            "--bootstrap-servers",
            server.kafka())) {
      try (var input = ingest.process().getOutputStream()) {
        Files.copy(file, input);
      }
      assertThat(ingest.awaitExit()).isZero();
    }
    assertThat(api.awaitEnd("piped-events").get("bytes").asLong()).isEqualTo(made.bytes());
  }

  @Test
  void thePythonExamplePublishesWithConfluentsClient() throws Exception {
    Path python = Fixtures.requireInTools("bin/python");
    for (int time = 0; time < 2; time++) {
      Fixtures.run(
          folder,
          python.toString(),
          PRODUCER.toString(),
          "--kafka",
          server.kafka(),
          "--registry",
          api.url() + "/registry");
    }
    JsonNode summary = api.awaitEnd("line");
    assertThat(summary.get("status").asText()).isEqualTo("complete");
    assertThat(summary.get("bytes").asLong()).isEqualTo(2 * 100 * 4096);
    assertThat(api.json(Api.run("line") + "/critical_path").get(0).get("rank").asText())
        .isEqualTo("weld");
  }

  private Echogram part(Path archive, int index, String option) {
    return Echogram.start(
        folder,
        "ingest",
        archive,
        "--run",
        "killed",
        "--part",
        (index + 1) + "/3",
        option,
        "--bootstrap-servers",
        server.kafka());
  }

  private long events(String run, int source) {
    return api.send("GET", Api.run(run)).statusCode() == 200
        ? api.json(Api.run(run)).at("/sources/" + source + "/events").asLong()
        : 0;
  }

  @Test
  void whatIsNoBatchGoesToTheRejectedTopic() throws Exception {
    Cluster cluster =
        new Cluster(
            server.kafka(), Map.of(), new Topics(Topics.DEFAULT_PREFIX), new BuiltInRegistry());
    byte[] junk = {1, 2, 3};
    try (KafkaProducer<byte[], byte[]> producer =
        new KafkaProducer<>(
            cluster.config(Map.of()), new ByteArraySerializer(), new ByteArraySerializer())) {
      producer.send(new ProducerRecord<>(cluster.topics().input(), junk)).get();
    }
    Echogram.await(
        "the rejection",
        () ->
            Topic.read(cluster, cluster.topics().rejected()).stream()
                .anyMatch(
                    record ->
                        Arrays.equals(record.value(), junk)
                            && record.headers().lastHeader("reason") != null));
    assertThat(api.send("GET", "/health").statusCode()).isEqualTo(200);
  }
}
