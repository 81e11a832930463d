package io.echogram.processor.topology;

import io.echogram.processor.core.RunKeeper;
import io.echogram.processor.topology.TopicOutput.Sink;
import io.echogram.schemas.wire.Cluster;
import io.echogram.schemas.wire.TopicSetup;
import io.echogram.schemas.wire.Topics;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.common.serialization.StringSerializer;
import org.apache.kafka.common.utils.Bytes;
import org.apache.kafka.streams.AutoOffsetReset;
import org.apache.kafka.streams.Topology;
import org.apache.kafka.streams.processor.WallclockTimestampExtractor;
import org.apache.kafka.streams.state.KeyValueBytesStoreSupplier;
import org.apache.kafka.streams.state.KeyValueStore;
import org.apache.kafka.streams.state.StoreBuilder;
import org.apache.kafka.streams.state.Stores;

/**
 * The one topology: events in; messages, windows and statuses out; everything else in the store.
 */
public final class RunTopology {
  /** The state store. The name carries the version of its keys. */
  public static final String STORE = "runs-v1";

  /** The input stage's store. */
  public static final String INPUT_STORE = "input-v1";

  /** The header of a record on the input topic that has the stage forget the run in its key. */
  public static final String DELETION = "echogram-delete";

  private RunTopology() {}

  /**
   * @param mostWaiting see {@link RunKeeper#MOST_WAITING}
   * @param leases gets each partition's, as its store becomes whole and active
   */
  public static Topology build(
      Cluster cluster,
      KeyValueBytesStoreSupplier store,
      int mostWaiting,
      Map<Integer, StoreLease> leases) {
    Topics topics = cluster.topics();
    Codecs codecs = Codecs.of(cluster);

    Topology topology =
        new Topology()
            .addSource(
                AutoOffsetReset.earliest(),
                "EVENTS",
                new WallclockTimestampExtractor(),
                new ByteArrayDeserializer(),
                new ByteArrayDeserializer(),
                topics.events())
            .addProcessor(
                "ANALYSE",
                () -> new RunProcessor(codecs, cluster.largestRecord(), mostWaiting, leases),
                "EVENTS")
            .addStateStore(logged(store, cluster), "ANALYSE");
    addSink(topology, Sink.MESSAGES, topics.messages());
    addSink(topology, Sink.WINDOWS, topics.windows());
    addSink(topology, Sink.RUNS, topics.runs());
    addSink(topology, Sink.REJECTED, topics.rejected());
    return topology;
  }

  /**
   * Adds the stage before the events topic. It comes second, so that the tasks that have the runs
   * keep the numbers under which their stores lie on disk.
   */
  @SuppressWarnings("removal") // StreamPartitioner has no other abstract method yet.
  public static Topology addInput(
      Topology topology, Cluster cluster, KeyValueBytesStoreSupplier store, int partitions) {
    Codecs codecs = Codecs.of(cluster);
    return topology
        .addSource(
            AutoOffsetReset.earliest(),
            "INPUT",
            new WallclockTimestampExtractor(),
            new ByteArrayDeserializer(),
            new ByteArrayDeserializer(),
            cluster.topics().input())
        .addProcessor("RECORD", () -> new InputProcessor(codecs, partitions), "INPUT")
        .addStateStore(logged(store, cluster), "RECORD")
        .addSink(
            InputProcessor.EVENTS,
            cluster.topics().events(),
            new StringSerializer(),
            new ByteArraySerializer(),
            (topic, key, value, count) -> Optional.of(Set.of(Integer.valueOf(key))),
            "RECORD");
  }

  private static StoreBuilder<KeyValueStore<Bytes, byte[]>> logged(
      KeyValueBytesStoreSupplier store, Cluster cluster) {
    return Stores.keyValueStoreBuilder(store, Serdes.Bytes(), Serdes.ByteArray())
        .withLoggingEnabled(TopicSetup.settings(cluster, TopicSetup.COMPACTED));
  }

  private static void addSink(Topology topology, Sink sink, String topic) {
    topology.addSink(
        sink.name(), topic, new StringSerializer(), new ByteArraySerializer(), "ANALYSE");
  }
}
