package io.echogram.cli;

import io.echogram.analysis.run.RunView;
import io.echogram.ingest.record.RunOptions;
import io.echogram.processor.core.RunKeeper;
import io.echogram.processor.core.Trim;
import io.echogram.processor.core.Trimmer;
import io.echogram.processor.store.Partition;
import io.echogram.processor.topology.LocalPartition;
import io.echogram.processor.topology.RunTopology;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Properties;
import java.util.UUID;
import java.util.stream.Stream;
import org.apache.kafka.common.header.internals.RecordHeaders;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.common.serialization.StringSerializer;
import org.apache.kafka.streams.KeyValue;
import org.apache.kafka.streams.TopologyTestDriver;
import org.apache.kafka.streams.state.Stores;
import org.apache.kafka.streams.test.TestRecord;

/** A replay on the Kafka Streams topology, with a test driver for each partition. */
public final class TopologyReplay extends Replay {
  private record Task(TopologyTestDriver driver) implements Host {
    @Override
    public Partition store() {
      return new LocalPartition(driver.getKeyValueStore(RunTopology.STORE));
    }

    @Override
    public void take(byte[] record) {
      driver
          .createInputTopic(
              CLUSTER.topics().events(), new StringSerializer(), new ByteArraySerializer())
          .pipeInput("", record);
    }

    void follow(String run, Trim order) {
      driver
          .createInputTopic(
              CLUSTER.topics().events(), new StringSerializer(), new ByteArraySerializer())
          .pipeInput(
              new TestRecord<>(run, null, new RecordHeaders().add(Trim.HEADER, order.encode())));
    }

    @Override
    public void close() {
      driver.close();
    }
  }

  private final List<Task> tasks;

  public TopologyReplay() {
    this(2, RunOptions.BATCH_ROWS, RunKeeper.MOST_WAITING);
  }

  public TopologyReplay(int partitions, int batchRows, int mostWaiting) {
    this(Stream.generate(() -> task(mostWaiting)).limit(partitions).toList(), batchRows);
  }

  private TopologyReplay(List<Task> tasks, int batchRows) {
    super(tasks, batchRows);
    this.tasks = tasks;
  }

  private static Task task(int mostWaiting) {
    Properties settings = new Properties();
    settings.setProperty("application.id", "test-" + UUID.randomUUID());
    return new Task(
        new TopologyTestDriver(
            RunTopology.build(
                CLUSTER,
                Stores.inMemoryKeyValueStore(RunTopology.STORE),
                mostWaiting,
                new HashMap<>()),
            settings));
  }

  /** Does once what a server's housekeeper does every few seconds. */
  public void trim(long keepBytes) {
    new Trimmer(
            runs(),
            keepBytes,
            (run, orders) ->
                orders.forEach((partition, order) -> tasks.get(partition).follow(run, order)))
        .look();
  }

  /** Lets the topology's timers fire. */
  public void tick() {
    tasks.forEach(task -> task.driver().advanceWallClockTime(Duration.ofSeconds(1)));
  }

  @Override
  public RunView ended(String run) {
    for (int step = 0; step < 100 && runs().open(run).isRunning(); step++) {
      tick();
    }
    return super.ended(run);
  }

  /** What has been written to a topic since the last call, partition after partition. */
  public List<KeyValue<String, byte[]>> published(String topic) {
    return tasks.stream()
        .flatMap(
            task ->
                task
                    .driver()
                    .createOutputTopic(topic, new StringDeserializer(), new ByteArrayDeserializer())
                    .readKeyValuesToList()
                    .stream())
        .toList();
  }
}
