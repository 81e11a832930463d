package io.echogram.cli.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import io.echogram.analysis.run.NoSuchRunException;
import io.echogram.analysis.run.RunView;
import io.echogram.cli.Api;
import io.echogram.cli.Echogram;
import io.echogram.cli.Replay;
import io.echogram.cli.RingTrace;
import io.echogram.cli.SharedServer;
import io.echogram.cli.broker.Ports;
import io.echogram.ingest.publish.Publisher;
import io.echogram.processor.store.Runs;
import io.echogram.schemas.wire.BuiltInRegistry;
import io.echogram.schemas.wire.Cluster;
import io.echogram.schemas.wire.TopicSetup;
import io.echogram.schemas.wire.Topics;
import io.echogram.server.http.RemotePartition;
import io.echogram.testsupport.Fixtures;
import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.net.URI;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.AlterConfigOp;
import org.apache.kafka.clients.admin.Config;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.clients.admin.MemberDescription;
import org.apache.kafka.clients.admin.TransactionListing;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.apache.kafka.common.serialization.StringSerializer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What one trace, one query or one neighbour must not do to a server. */
class StrainsIT {
  @TempDir Path folder;

  private final SharedServer server = SharedServer.get();

  @Test
  void namesThatFillMoreThanARecordStopNothing() throws IOException {
    Path trace =
        RingTrace.write(folder.resolve("names.trace"), 1100, 1, rank -> "x".repeat(15_990) + rank);
    try (Echogram own =
        Echogram.start(
            folder, "serve", "--port", 0, "--kafka-port", Ports.free(), "--partitions", 1, trace)) {
      JsonNode summary = own.awaitApi().awaitEnd("names");
      assertThat(summary.get("status").asText()).isEqualTo("complete");
      assertThat(summary.get("messages").asInt()).isEqualTo(2200);
    }
  }

  @Test
  void whatIsPlainlyTooLargeIsRefused() throws IOException {
    server.load("wide", RingTrace.write(folder.resolve("wide.trace"), 500, 50));
    HttpResponse<String> answer =
        server.api().send("GET", Api.run("wide") + "/efficiency?window=1us");
    assertThat(answer.statusCode()).isEqualTo(400);
    assertThat(answer.body()).contains("window");
  }

  @Test
  void aPrivateServerLetsOnlyItsOwnUserIn() throws IOException {
    Map<String, String> owner = Map.of("XDG_STATE_HOME", folder.resolve("mine").toString());
    Map<String, String> other = Map.of("XDG_STATE_HOME", folder.resolve("theirs").toString());
    int port = Ports.free();
    Path quick =
        Files.writeString(
            folder.resolve("quick.properties"),
            "default.api.timeout.ms=2000\nrequest.timeout.ms=1000");
    try (Echogram serve =
        Echogram.startWith(
            owner, folder, "serve", "--private", "--port", 0, "--kafka-port", port)) {
      Api api = serve.awaitApi();
      String token = serve.awaitOutput("(?<=#token=)\\S+");
      Object[] ingest = {
        "ingest",
        Fixtures.sample("late_sender.trace"),
        "--wait",
        "--bootstrap-servers",
        "localhost:" + port
      };
      assertThat(
              Echogram.startWith(
                      other,
                      folder,
                      Stream.concat(Stream.of(ingest), Stream.of("--kafka-config", quick))
                          .toArray())
                  .awaitExit())
          .isNotZero();
      assertThat(api.send("GET", "/api/v1/runs").statusCode()).isEqualTo(401);
      Instance.succeed(Echogram.startWith(owner, folder, ingest));
      assertThat(
              Instance.succeed(Echogram.startWith(owner, folder, "runs", "--server", api.url()))
                  .out())
          .contains("late_sender");
      assertThat(api.send("GET", "/api/v1/runs", "Authorization", "Bearer " + token).statusCode())
          .isEqualTo(200);
      try (Stream<Path> kept = Files.list(folder.resolve("mine/echogram"))) {
        assertThat(Stream.concat(kept, Stream.of(folder.resolve("echogram-data"))))
            .hasSize(3)
            .allSatisfy(
                path ->
                    assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(path)))
                        .endsWith("------"));
      }
    }
  }

  @Test
  void aQueryDuringADeletionIsWholeOr404() throws IOException {
    Path trace = RingTrace.write(folder.resolve("ring.trace"), 64, 200);
    String links = Api.run("fading") + "/links?format=csv";
    for (int round = 0; round < 3; round++) {
      server.load("fading", trace);
      String whole = server.api().text(links);

      var deletion =
          CompletableFuture.supplyAsync(() -> server.api().send("DELETE", Api.run("fading")));
      while (!deletion.isDone()) {
        HttpResponse<String> answer = server.api().send("GET", links);
        if (answer.statusCode() != 404) {
          assertThat(answer.body()).isEqualTo(whole);
        }
      }
      assertThat(deletion.join().statusCode()).isEqualTo(204);
    }
  }

  @Test
  void aRunThatIsReadFromAfarIsNotContinuedByTheNextOfItsName() {
    server.load("twice", Fixtures.sample("mixed.trace"));
    RunView run =
        new Runs(() -> RemotePartition.allOf(URI.create(server.api().url()), null)).open("twice");
    assertThat(Replay.csv(run, "messages"))
        .isEqualTo(server.api().text(Api.run("twice") + "/messages?format=csv"));

    assertThat(server.api().send("DELETE", Api.run("twice")).statusCode()).isEqualTo(204);
    assertThatThrownBy(() -> Replay.csv(run, "messages")).isInstanceOf(NoSuchRunException.class);
    server.load("twice", Fixtures.sample("late_sender.trace"));
    assertThatThrownBy(() -> Replay.csv(run, "messages")).isInstanceOf(NoSuchRunException.class);
  }

  @Test
  void anIngestWhoseRunIsDeletedMeanwhileFails() {
    try (Echogram ingest =
        Echogram.start(
            folder,
            "ingest",
            Fixtures.sample("halo.trace"),
            "--run",
            "doomed",
            "--speed",
            "0.03",
            "--bootstrap-servers",
            server.kafka())) {
      Echogram.await(
          "the run", () -> server.api().send("DELETE", Api.run("doomed")).statusCode() == 204);
      assertThat(ingest.awaitExit()).isNotZero();
      assertThat(ingest.err()).contains("deleted");
    }
  }

  @Test
  void aUsersSettingsForClientsAndTopicsHold() throws Exception {
    Path settings =
        Files.writeString(
            folder.resolve("hosted.properties"),
            "request.timeout.ms=90000\nclient.id=lab\ntopic.segment.bytes=104857600\ntopic.max.message.bytes=2097152");
    String[] cluster = {
      "--bootstrap-servers=" + server.kafka(), "--topic-prefix=hosted", "--kafka-config=" + settings
    };
    try (Echogram serve =
            Echogram.start(
                folder, "serve", "--port=0", "--partitions=1", cluster[0], cluster[1], cluster[2]);
        Admin admin = Admin.create(server.cluster().config(Map.of()))) {
      Api api = serve.awaitApi();
      Echogram.run(
          0,
          folder,
          "ingest",
          RingTrace.write(folder.resolve("ring.trace"), 64, 500),
          "--wait",
          cluster[0],
          cluster[1],
          cluster[2]);
      assertThat(api.json(Api.run("ring")).get("messages").asInt()).isEqualTo(64_000);
      // The failover knows a dead instance's transactions by the names that no member has.
      Collection<MemberDescription> members =
          admin.describeConsumerGroups(List.of("hosted")).all().get().get("hosted").members();
      assertThat(admin.listTransactions().all().get())
          .extracting(TransactionListing::transactionalId)
          .filteredOn(id -> id.startsWith("hosted-"))
          .isNotEmpty()
          .allMatch(
              id ->
                  members.stream()
                      .anyMatch(
                          member ->
                              member.clientId().startsWith(id.substring(0, id.lastIndexOf('-')))));
      ConfigResource events = new ConfigResource(ConfigResource.Type.TOPIC, "hosted.events");
      ConfigResource windows = new ConfigResource(ConfigResource.Type.TOPIC, "hosted.windows");
      Map<ConfigResource, Config> topics =
          admin.describeConfigs(List.of(events, windows)).all().get();
      assertThat(topics.get(events).get("segment.bytes").value()).isEqualTo("104857600");
      assertThat(topics.get(windows).get("segment.bytes").value()).isEqualTo("104857600");
      assertThat(topics.get(windows).get("compression.type").value()).isEqualTo("gzip");
    }
  }

  @Test
  void anAnalysisOutlivesBeingSuspended() throws Exception {
    Path temporary = Files.createDirectory(folder.resolve("temporary"));
    byte[] trace = Files.readAllBytes(RingTrace.write(folder.resolve("ring.trace"), 8, 50));
    try (Echogram analyze =
        Echogram.startWith(
            Map.of("ECHOGRAM_JAVA_OPTS", "-Djava.io.tmpdir=" + temporary),
            folder,
            "analyze",
            "-",
            "--out",
            "results")) {
      try (OutputStream in = analyze.process().getOutputStream()) {
        in.write(trace, 0, trace.length / 2);
        in.flush();
        Echogram.await(
            "the store",
            () ->
                Stream.of(temporary.toFile().listFiles())
                    .anyMatch(each -> new File(each, "state/echogram/0_0/rocksdb").exists()));
        // A server's instance loses its partitions after 10 s.
        Fixtures.run(
            folder,
            "bash",
            "-c",
            "sleep 1; kill -STOP $0; sleep 12; kill -CONT $0; sleep 4",
            "" + analyze.process().pid());
        in.write(trace, trace.length / 2, trace.length - trace.length / 2);
      }

      assertThat(analyze.awaitExit()).as(analyze.err()).isZero();
      assertThat(analyze.out()).contains("800 messages");
    }
  }

  @Test
  void anExportEndsQuietlyWhenItsReaderDoes() throws Exception {
    server.load("piped", Fixtures.sample("halo.trace"));
    Fixtures.run(
        folder,
        "bash",
        "-c",
        "set -o pipefail; \"$0\" export piped --server \"$1\" --format perfetto --out - 2>said | head -c 9",
        Echogram.LAUNCHER.toString(),
        server.api().url());
    assertThat(folder.resolve("said")).isEmptyFile();
  }

  @Test
  void aDeletedRunStaysAwayFromAnInstanceThatMissedItsTombstones() throws Exception {
    Path settings =
        Files.writeString(
            folder.resolve("brief.properties"),
            "topic.delete.retention.ms=1000\ntopic.segment.ms=200\ntopic.max.compaction.lag.ms=200");
    Cluster cluster =
        new Cluster(server.kafka(), Map.of(), new Topics("brief"), new BuiltInRegistry());
    Function<String, Instance> instance =
        name ->
            new Instance(
                folder,
                "--data-dir=" + name,
                "--partitions=1",
                "--bootstrap-servers=" + cluster,
                "--topic-prefix=brief",
                "--kafka-config=" + settings);
    try (Instance away = instance.apply("away").awaitReady()) {
      try (Publisher publisher = new Publisher(cluster, "gone")) {
        Replay.trace(Fixtures.sample("late_sender.trace")).read("gone", publisher);
      }
      away.awaitEnd("gone");
      away.stop();
      try (Instance other = instance.apply("other").awaitReady()) {
        assertThat(other.send("DELETE", Api.run("gone")).statusCode()).isEqualTo(204);
        other.stop();
      }
      compactUntilForgotten(cluster, "gone");
      away.start();
      assertThat(away.await("/api/v1/runs", any -> true).body()).isEqualTo("[]");
    }
  }

  /** Kafka compacts only a topic that is being written. */
  private static void compactUntilForgotten(Cluster cluster, String run) throws Exception {
    String changelog = TopicSetup.changelog(cluster.topics());
    try (Admin admin = Admin.create(cluster.config(Map.of()));
        var producer =
            new KafkaProducer<>(
                cluster.config(Map.of()), new StringSerializer(), new ByteArraySerializer())) {
      admin
          .incrementalAlterConfigs(
              Map.of(
                  new ConfigResource(ConfigResource.Type.BROKER, ""),
                  List.of(
                      new AlterConfigOp(
                          new ConfigEntry("log.cleaner.backoff.ms", "300"),
                          AlterConfigOp.OpType.SET))))
          .all()
          .get();
      Echogram.await(
          "compaction",
          () -> {
            var unused = producer.send(new ProducerRecord<>(changelog, "filler", null));
            return Topic.read(cluster, changelog).stream()
                .noneMatch(record -> record.key().contains(run));
          });
    }
  }
}
