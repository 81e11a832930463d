package io.echogram.cli.faults;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.echogram.cli.Api;
import io.echogram.cli.Echogram;
import io.echogram.cli.Replay;
import io.echogram.cli.broker.Ports;
import io.echogram.ingest.publish.Publisher;
import io.echogram.processor.store.Runs;
import io.echogram.schemas.wire.BuiltInRegistry;
import io.echogram.schemas.wire.Cluster;
import io.echogram.schemas.wire.TopicSetup;
import io.echogram.schemas.wire.Topics;
import io.echogram.server.http.RemotePartition;
import io.echogram.server.http.Token;
import io.echogram.testsupport.Fixtures;
import java.io.File;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.AlterConfigOp;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.apache.kafka.common.serialization.StringSerializer;
import org.apache.kafka.common.utils.Utils;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.io.CleanupMode;
import org.junit.jupiter.api.io.TempDir;

/** The life of one data folder under {@code serve} with its embedded broker. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class DataFolderIT {
  @TempDir(cleanup = CleanupMode.ON_SUCCESS)
  static Path folder;

  private static Workload workload;
  private static Instance server;
  private static Cluster cluster;

  @BeforeAll
  static void serveOneRun() throws IOException {
    int port = Ports.free();
    server = new Instance(folder, "--kafka-port", port);
    workload = Workload.make(folder, 3, 1000);
    cluster =
        new Cluster("127.0.0.1:" + port, Map.of(), new Topics("echogram"), new BuiltInRegistry());
    server.awaitReady();
    load("kept", workload.trace());
  }

  @AfterAll
  static void stop() {
    server.close();
  }

  @Test
  @Order(1)
  void foreignRecordsAreSetAsideAndCountedAndStopNothing() throws Exception {
    byte[] cutShort = {0, 0, 0, 0, 1, 8, 'k', 'e'};
    byte[] unknownSchema = {0, 0, 0, 0, 99, 1, 2, 3};
    byte[] largest = new byte[Topics.LARGEST_RECORD_BYTES - 100];
    List<byte[]> junk =
        Arrays.asList("hello".getBytes(UTF_8), null, cutShort, unknownSchema, largest);
    Topics topics = cluster.topics();
    try (KafkaProducer<String, byte[]> producer =
        new KafkaProducer<>(
            cluster.config(Map.of("max.request.size", Topics.LARGEST_RECORD_BYTES)),
            new StringSerializer(),
            new ByteArraySerializer())) {
      for (int n = 0; n < junk.size(); n++) {
        producer.send(new ProducerRecord<>(topics.events(), n % 4, "next", junk.get(n))).get();
      }
      for (String topic : List.of(topics.runs(), TopicSetup.changelog(topics))) {
        producer.send(new ProducerRecord<>(topic, 0, "next/0", cutShort)).get();
      }
    }
    load("next", workload.trace());

    workload.assertWhole(server, "next");
    Token token = new Token(Instance.TOKEN, "");
    Runs runs = new Runs(() -> RemotePartition.allOf(URI.create(server.api().url()), token));
    assertThat(runs.rejectedRecords()).isEqualTo(junk.size());
    assertThat(Topic.read(cluster, topics.rejected()))
        .hasSize(junk.size())
        .allMatch(record -> record.headers().lastHeader("reason") != null)
        .extracting(ConsumerRecord::value)
        .contains(cutShort, unknownSchema);
  }

  @Test
  @Order(2)
  void aSecondServerOnTheFolderIsToldWhatToDo() {
    assertThat(Echogram.run(2, folder, "serve", "--port=0", "--kafka-port=0").err())
        .contains("in use", "--data-dir");
  }

  @Test
  @Order(3)
  void runsOutliveAKillAndTheUnfinishedOneResumes() {
    try (Witness unused = new Witness(server, "kept", workload);
        Echogram paced =
            Instance.launch(
                folder,
                "ingest",
                workload.trace(),
                "--run=cut",
                "--speed=0.1",
                "--bootstrap-servers=" + cluster)) {
      server.awaitProgress("cut");
      server.process().kill();
      paced.kill();
      server.start();
      workload.assertWhole(server, "kept");
      load("cut", workload.trace());
      workload.assertWhole(server, "cut");
    }
  }

  @Test
  @Order(4)
  void aDeletedStateFolderIsRebuiltFromKafka() throws IOException {
    try (Witness unused = new Witness(server, "kept", workload)) {
      server.stop();
      Utils.delete(folder.resolve("echogram-data/state").toFile());
      server.start();
      workload.assertWhole(server, "kept");
      workload.assertWhole(server, "cut");
    }
  }

  @Test
  @Order(5)
  void aDeletedRunsNameIsFreeAtOnce() {
    for (String sample : List.of("late_sender.trace", "deadlock.trace", "late_sender.trace")) {
      load("again", Fixtures.sample(sample));
      assertThat(server.awaitEnd("again").path("trace").asText()).isEqualTo(sample);
      assertThat(server.send("DELETE", Api.run("again")).statusCode()).isEqualTo(204);
      assertThat(server.send("GET", Api.run("again")).statusCode()).isEqualTo(404);
    }
  }

  @Test
  @Order(6)
  void retentionDeletesOldRunsAndTheDiskGetsTheirSpaceBack() throws Exception {
    shortenSegments();
    server.stop();
    Path data = folder.resolve("echogram-data");
    Predicate<String> tables = path -> path.endsWith(".sst");
    Predicate<String> logs = path -> path.matches(".*/echogram.(events|messages|runs-v1).*log");
    long inStores = bytes(data.toFile(), tables);
    long inLogs = bytes(data.toFile(), logs);
    server.start("--retention", "1s");

    server.await("/api/v1/runs", answer -> answer.body().equals("[]"));
    Echogram.await("smaller stores", () -> bytes(data.toFile(), tables) < inStores / 10);
    Predicate<String> results = logs.and(path -> !path.contains("events"));
    Echogram.await("smaller topics", () -> bytes(data.toFile(), results) < 200_000);
    Echogram.await("no events", () -> bytes(data.toFile(), logs) < 300_000);
    assertThat(inLogs).isGreaterThan(2_000_000);
  }

  /** So that the test need not wait the ten minutes that these are by default. */
  private static void shortenSegments() throws Exception {
    Topics topics = cluster.topics();
    Map<ConfigResource, Collection<AlterConfigOp>> changes = new HashMap<>();
    for (String topic : List.of(topics.events(), topics.messages(), TopicSetup.changelog(topics))) {
      changes.put(
          new ConfigResource(ConfigResource.Type.TOPIC, topic),
          List.of(set("segment.ms", "1000"), set("max.compaction.lag.ms", "1000")));
    }
    try (Admin admin = Admin.create(cluster.config(Map.of()))) {
      admin.incrementalAlterConfigs(changes).all().get();
    }
  }

  private static AlterConfigOp set(String name, String value) {
    return new AlterConfigOp(new ConfigEntry(name, value), AlterConfigOp.OpType.SET);
  }

  private static void load(String run, Path trace) {
    try (Publisher publisher = new Publisher(cluster, run)) {
      Replay.trace(trace).read(run, publisher);
    }
    server.awaitEnd(run);
  }

  /** Files come and go meanwhile, which Files.walk does not bear. */
  private static long bytes(File file, Predicate<String> wanted) {
    File[] inside = file.listFiles();
    if (inside == null) {
      return wanted.test(file.getPath()) ? file.length() : 0;
    }
    return Arrays.stream(inside).mapToLong(each -> bytes(each, wanted)).sum();
  }
}
