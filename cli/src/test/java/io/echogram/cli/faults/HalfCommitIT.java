package io.echogram.cli.faults;

import static org.assertj.core.api.Assertions.assertThat;

import io.echogram.cli.broker.EmbeddedBroker;
import io.echogram.schemas.wire.BuiltInRegistry;
import io.echogram.schemas.wire.Cluster;
import io.echogram.schemas.wire.TopicSetup;
import io.echogram.schemas.wire.Topics;
import io.echogram.testsupport.Fixtures;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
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
import org.apache.kafka.common.record.internal.FileRecords;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.apache.kafka.common.serialization.StringSerializer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A broker that is killed after it has decided to commit, and before it has told the topics. */
class HalfCommitIT {
  private static final String TRANSACTIONS = "__transaction_state-0/00000000000000000000.log";
  private static final Topics TOPICS = new Topics(Topics.DEFAULT_PREFIX);

  @TempDir Path folder;

  @Test
  void theCommitIsFinishedAtTheNextStart() throws Exception {
    Path killed = commitUntold("results");
    try (FileRecords log = FileRecords.open(killed.resolve(TRANSACTIONS).toFile(), true)) {
      // The log's entries are: made, ongoing, decided, complete.
      log.truncateTo(log.searchForOffsetFromPosition(3, 0).position);
    }

    try (EmbeddedBroker broker = EmbeddedBroker.start(killed, 0, null)) {
      assertThat(Topic.read(cluster(broker), "results"))
          .extracting(ConsumerRecord::key)
          .containsExactly("decided");
    }
  }

  @Test
  void aServerSaysWhereKafkaHasLostACommit() throws Exception {
    TopicPartition changelog = new TopicPartition(TopicSetup.changelog(TOPICS), 0);
    try (EmbeddedBroker broker = EmbeddedBroker.start(commitUntold(changelog.topic()), 0, null);
        Admin admin = Admin.create(cluster(broker).config(Map.of()));
        Instance server = new Instance(folder, "--bootstrap-servers", broker.address())) {
      assertThat(server.awaitRefusal("/health", "lost the end of a transaction"))
          .contains("at offset 0 of echogram-runs-v1-changelog-0,");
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
      admin.createTopics(List.of(new NewTopic("results", 100, (short) 1))).all().get();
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

  private static Cluster cluster(EmbeddedBroker broker) {
    return new Cluster(broker.address(), Map.of(), TOPICS, new BuiltInRegistry());
  }
}
