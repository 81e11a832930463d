package io.echogram.processor.topology;

import io.echogram.processor.topology.Output.Sink;
import io.echogram.schemas.wire.Cluster;
import io.echogram.schemas.wire.TopicSetup;
import io.echogram.schemas.wire.Topics;
import java.util.HashMap;
import java.util.Map;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.common.serialization.StringSerializer;
import org.apache.kafka.streams.AutoOffsetReset;
import org.apache.kafka.streams.Topology;
import org.apache.kafka.streams.processor.WallclockTimestampExtractor;
import org.apache.kafka.streams.state.KeyValueBytesStoreSupplier;
import org.apache.kafka.streams.state.Stores;

/**
 * The one topology: events in; messages, windows and statuses out; everything else in the store.
 */
public final class RunTopology {
  /** The state store. The name carries the version of its keys. */
  public static final String STORE = "runs-v1";

  /**
   * The waiting ends that go from batch to batch in one piece; older ones go to disk by channel.
   */
  public static final int MOST_WAITING = 1 << 15;

  private RunTopology() {}

  /**
   * @param leases gets each partition's, as its store becomes whole and active
   */
  public static Topology build(
      Cluster cluster,
      KeyValueBytesStoreSupplier store,
      int mostWaiting,
      Map<Integer, StoreLease> leases) {
    Topics topics = cluster.topics();
    Codecs codecs = Codecs.of(cluster);
    Map<String, String> changelog = new HashMap<>(TopicSetup.COMMON);
    changelog.putAll(TopicSetup.COMPACTED);
    Topology topology =
        new Topology()
            .addSource(
                AutoOffsetReset.earliest(),
                "EVENTS",
                new WallclockTimestampExtractor(),
                new ByteArrayDeserializer(),
                new ByteArrayDeserializer(),
                topics.events())
            .addProcessor("ANALYSE", () -> new RunProcessor(codecs, mostWaiting, leases), "EVENTS")
            .addStateStore(
                Stores.keyValueStoreBuilder(store, Serdes.Bytes(), Serdes.ByteArray())
                    .withLoggingEnabled(changelog),
                "ANALYSE");
    addSink(topology, Sink.MESSAGES, topics.messages());
    addSink(topology, Sink.WINDOWS, topics.windows());
    addSink(topology, Sink.RUNS, topics.runs());
    addSink(topology, Sink.REJECTED, topics.rejected());
    return topology;
  }

  private static void addSink(Topology topology, Sink sink, String topic) {
    topology.addSink(
        sink.name(), topic, new StringSerializer(), new ByteArraySerializer(), "ANALYSE");
  }
}
