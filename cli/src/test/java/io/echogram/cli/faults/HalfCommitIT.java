package io.echogram.cli.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.echogram.cli.Compose;
import io.echogram.cli.Echogram;
import io.echogram.cli.broker.EmbeddedBroker;
import io.echogram.cli.broker.Login;
import io.echogram.cli.broker.Ports;
import io.echogram.schemas.wire.BuiltInRegistry;
import io.echogram.schemas.wire.Cluster;
import io.echogram.schemas.wire.TopicSetup;
import io.echogram.schemas.wire.Topics;
import io.echogram.server.http.OwnUser;
import io.echogram.server.http.Token;
import io.echogram.testsupport.Fixtures;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.AbortTransactionSpec;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.ProducerState;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.SaslAuthenticationException;
import org.apache.kafka.common.record.internal.FileRecords;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.apache.kafka.common.serialization.StringSerializer;
import org.apache.kafka.common.utils.Utils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A broker that is killed after it has decided to commit, and before it has told the topics. */
class HalfCommitIT {
  private static final String TRANSACTIONS = "__transaction_state-0/00000000000000000000.log";
  private static final Topics TOPICS = new Topics(Topics.DEFAULT_PREFIX);

  @TempDir Path folder;

  @Test
  void theCommitIsFinishedAtTheNextStart() throws Exception {
    Login login = new Login(Token.random(), OwnUser.find().orElse(null));
    try (EmbeddedBroker broker = EmbeddedBroker.start(commitUnfinished(), 0, login)) {
      String properties = login.owner() == null ? login.clientProperties() : "";
      assertThat(Topic.read(cluster(broker.address(), properties), "results"))
          .extracting(ConsumerRecord::key)
          .containsExactly("decided");
    }
  }

  /** With its own command and files, moved to this test's ports and folders. */
  @Test
  void soItIsByTheBrokerOfTheComposeStack() throws Exception {
    Compose compose = Compose.withToken(Instance.TOKEN);
    String host = "127.0.0.1:" + Ports.free();
    String docker = "127.0.0.1:" + Ports.free();
    Path settings =
        Files.writeString(
            folder.resolve("broker.properties"),
            compose
                    .file("kafka", compose.words("kafka", "command").get(0))
                    .replace("/var/lib/kafka/data", commitUnfinished().toString())
                    .replaceAll("[\\w.]*:(9092|19092|9093)\\b", "<$1>")
                    .replace("<9092>", host)
                    .replace("<19092>", docker)
                    .replace("<9093>", "127.0.0.1:" + Ports.free())
                // The folder was made with one partition of each.
                + "offsets.topic.num.partitions=1\ntransaction.state.log.num.partitions=1\n");
    List<String> command = new ArrayList<>(compose.words("kafka", "entrypoint"));
    command.set(0, Path.of(System.getProperty("java.home"), "bin", command.get(0)).toString());
    String home = Echogram.LAUNCHER.resolve("../..").normalize().toString();
    command.replaceAll(word -> word.replace("/opt/echogram", home));
    command.add(settings.toString());
    String client = compose.file("processor", "/etc/echogram/client.properties");

    try (Echogram broker =
        Echogram.startOf(Path.of(command.remove(0)), Map.of(), folder, command.toArray())) {
      broker.awaitOutput("BrokerServer.*from STARTING to STARTED");
      for (String address : List.of(host, docker)) {
        assertThat(Topic.read(cluster(address, client), "results"))
            .extracting(ConsumerRecord::key)
            .containsExactly("decided");
        try (Admin stranger =
            Admin.create(
                cluster(address, client.replace(Instance.TOKEN, "guess")).config(Map.of()))) {
          assertThatThrownBy(() -> stranger.listTopics().names().get())
              .hasCauseInstanceOf(SaslAuthenticationException.class);
        }
      }
    }
  }

  /** The second has a producer that Kafka has forgotten, as it does after a week. */
  @ParameterizedTest
  @CsvSource({"echogram-runs-v1-changelog, false", "echogram-input-v1-changelog, true"})
  void aServerSaysWhereKafkaHasLostACommit(String topic, boolean forgotten) throws Exception {
    TopicPartition changelog = new TopicPartition(topic, 0);
    Path killed = commitUntold(topic);
    if (forgotten) {
      keepTransactionEntries(killed, 0);
    }
    try (EmbeddedBroker broker = EmbeddedBroker.start(killed, 0, null);
        Admin admin = Admin.create(cluster(broker).config(Map.of()));
        Instance server = new Instance(folder, "--bootstrap-servers", broker.address())) {
      assertThat(server.awaitRefusal("/health", "lost the end of a transaction"))
          .contains("at offset 0 of " + changelog + ",");
      server.process().awaitOutput("lost the end of a transaction");

      // What the manual's kafka-transactions.sh does.
      ProducerState writer =
          admin
              .describeProducers(List.of(changelog))
              .partitionResult(changelog)
              .get()
              .activeProducers()
              .get(0);
      admin
          .abortTransaction(
              new AbortTransactionSpec(
                  changelog, writer.producerId(), (short) writer.producerEpoch(), 0))
          .all()
          .get();
      server.awaitReady();
    }
  }

  /** The folder of a broker that has decided to commit, and has told nobody. */
  private Path commitUnfinished() throws Exception {
    Path killed = commitUntold("results");
    keepTransactionEntries(killed, 3);
    return killed;
  }

  /** The log's entries are: made, ongoing, decided, complete. */
  private static void keepTransactionEntries(Path broker, int count) throws IOException {
    try (FileRecords log = FileRecords.open(broker.resolve(TRANSACTIONS).toFile(), true)) {
      log.truncateTo(log.searchForOffsetFromPosition(count, 0).position);
    }
  }

  /** The folder of a broker that holds a commit for complete, of which the topic has not heard. */
  private Path commitUntold(String topic) throws Exception {
    Path live = folder.resolve("live");
    Path killed = folder.resolve("killed");
    try (EmbeddedBroker broker = EmbeddedBroker.start(live, 0, null);
        Admin admin = Admin.create(cluster(broker).config(Map.of()));
        var producer =
            new KafkaProducer<>(
                cluster(broker).config(Map.of("transactional.id", "half")),
                new StringSerializer(),
                new ByteArraySerializer())) {
      TopicSetup.ensure(admin, cluster(broker), 1, -1, true);
      // Kafka gives the commit up while it resigns from the partitions, so those must be many.
      NewTopic results = new NewTopic("results", topic.equals("results") ? 100 : 1, (short) 1);
      NewTopic input = new NewTopic(TopicSetup.inputChangelog(TOPICS), 1, (short) 1);
      admin.createTopics(List.of(results, input)).all().get();
      producer.initTransactions();
      producer.beginTransaction();
      producer.send(new ProducerRecord<>(topic, "decided", new byte[0])).get();
      Fixtures.run(folder, "cp", "-R", "live", "killed");
      producer.commitTransaction();
      // This returns only when the commit is complete, and not just decided.
      admin.fenceProducers(List.of("half")).all().get();
    }
    Files.copy(
        live.resolve(TRANSACTIONS),
        killed.resolve(TRANSACTIONS),
        StandardCopyOption.REPLACE_EXISTING);
    return killed;
  }

  private static Cluster cluster(String address, String properties) {
    return new Cluster(
        address, Utils.parseMap(properties.strip(), "=", "\n"), TOPICS, new BuiltInRegistry());
  }

  private static Cluster cluster(EmbeddedBroker broker) {
    return new Cluster(broker.address(), Map.of(), TOPICS, new BuiltInRegistry());
  }
}
