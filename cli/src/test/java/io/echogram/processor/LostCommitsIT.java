package io.echogram.processor;

import static org.assertj.core.api.Assertions.assertThat;

import io.echogram.cli.SharedServer;
import io.echogram.schemas.wire.Cluster;
import io.echogram.schemas.wire.TopicSetup;
import io.echogram.schemas.wire.Topics;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.StringSerializer;
import org.junit.jupiter.api.Test;

/** HalfCommitIT has those that are lost. */
class LostCommitsIT {
  @Test
  void aTransactionUnderWayIsNotLostAndAChangelogMayBeMissing() throws Exception {
    Cluster cluster = SharedServer.get().cluster();
    Topics topics = new Topics("underway");
    try (Admin admin = Admin.create(cluster.config(Map.of()));
        var producer =
            new KafkaProducer<>(
                cluster.config(Map.of("transactional.id", "underway")),
                new StringSerializer(),
                new StringSerializer())) {
      String changelog = TopicSetup.changelog(topics);
      admin.createTopics(List.of(new NewTopic(changelog, 1, (short) 1))).all().get();
      producer.initTransactions();
      producer.beginTransaction();
      producer.send(new ProducerRecord<>(changelog, "key", "value")).get();

      LostCommits commits = new LostCommits(admin, topics);
      commits.look();

      assertThat(commits.complaint()).isEmpty();
      producer.abortTransaction();
    }
  }
}
