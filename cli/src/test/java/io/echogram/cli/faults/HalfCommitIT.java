package io.echogram.cli.faults;

import static org.assertj.core.api.Assertions.assertThat;

import io.echogram.cli.broker.EmbeddedBroker;
import io.echogram.schemas.wire.BuiltInRegistry;
import io.echogram.schemas.wire.Cluster;
import io.echogram.schemas.wire.Topics;
import io.echogram.testsupport.Fixtures;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.record.internal.FileRecords;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.apache.kafka.common.serialization.StringSerializer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A broker that is killed after it has decided to commit, and before it has told the topics. */
class HalfCommitIT {
  private static final String TRANSACTIONS = "__transaction_state-0/00000000000000000000.log";

  @TempDir Path folder;

  @Test
  void theCommitIsFinishedAtTheNextStart() throws Exception {
    Path live = folder.resolve("live");
    Path killed = folder.resolve("killed");
    try (EmbeddedBroker broker = EmbeddedBroker.start(live, 0, null);
        Admin admin = Admin.create(cluster(broker).config(Map.of()));
        var producer =
            new KafkaProducer<>(
                cluster(broker).config(Map.of("transactional.id", "half")),
                new StringSerializer(),
                new ByteArraySerializer())) {
      // Kafka gives the commit up while it resigns from the partitions, so those must be many.
      admin.createTopics(List.of(new NewTopic("results", 100, (short) 1))).all().get();
      producer.initTransactions();
      producer.beginTransaction();
      producer.send(new ProducerRecord<>("results", "decided", new byte[0])).get();
      Fixtures.run(folder, "cp", "-R", "live", "killed");
      producer.commitTransaction();
    }
    Files.copy(
        live.resolve(TRANSACTIONS),
        killed.resolve(TRANSACTIONS),
        StandardCopyOption.REPLACE_EXISTING);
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

  private static Cluster cluster(EmbeddedBroker broker) {
    return new Cluster(broker.address(), Map.of(), new Topics("unused"), new BuiltInRegistry());
  }
}
