package io.echogram.processor;

import io.echogram.processor.topology.StoreTuning;
import io.echogram.schemas.wire.Cluster;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import org.apache.kafka.common.utils.Utils;
import org.apache.kafka.streams.StreamsConfig;
import org.jspecify.annotations.Nullable;

/**
 * How one instance runs the topology.
 *
 * @param partitions for topics that do not exist yet
 * @param replication likewise; -1 for the cluster's default
 * @param more further settings of Kafka Streams
 * @param retention how long a run is kept after its last event came; null for ever
 * @param keepBytes the most disk for one run's detail; 0 for no limit
 */
public record PipelineSettings(
    Path stateDir,
    int partitions,
    int replication,
    Map<String, Object> more,
    Peers peers,
    @Nullable Duration retention,
    long keepBytes) {

  /** These settings, with others that count where these say nothing. */
  public PipelineSettings withDefaults(Map<String, Object> defaults) {
    Map<String, Object> all = new HashMap<>(defaults);
    all.putAll(more);
    return new PipelineSettings(
        stateDir, partitions, replication, all, peers, retention, keepBytes);
  }

  Map<String, Object> streamsConfig(Cluster cluster) {
    Map<String, Object> defaults = new HashMap<>();
    defaults.put(StreamsConfig.COMMIT_INTERVAL_MS_CONFIG, 500);
    defaults.put(StreamsConfig.POLL_MS_CONFIG, 20);
    defaults.put(StreamsConfig.REPLICATION_FACTOR_CONFIG, replication);
    defaults.put(StreamsConfig.ROCKSDB_CONFIG_SETTER_CLASS_CONFIG, StoreTuning.class);
    defaults.put(StreamsConfig.STATE_CLEANUP_DELAY_MS_CONFIG, 60_000);
    defaults.put(StreamsConfig.PROBING_REBALANCE_INTERVAL_MS_CONFIG, 60_000);
    // A record is a batch of thousands of events, so Kafka's usual counts would fill the heap.
    defaults.put(StreamsConfig.BUFFERED_RECORDS_PER_PARTITION_CONFIG, 8);
    defaults.put("consumer.max.poll.records", 8);
    defaults.put("restore.consumer.max.poll.records", 200);
    defaults.put("consumer.fetch.max.bytes", 8 << 20);
    defaults.put("consumer.receive.buffer.bytes", -1);
    defaults.put("consumer.session.timeout.ms", 10_000);
    defaults.put("consumer.heartbeat.interval.ms", 1000);
    defaults.put("producer.max.request.size", cluster.largestRecord());
    defaults.put("producer.batch.size", cluster.producerBatch());
    // Consumers see nothing before a commit, and Kafka's cost is by the request.
    defaults.put("producer.linger.ms", 250);
    defaults.put("producer.send.buffer.bytes", -1);
    defaults.put("producer.transaction.timeout.ms", 90_000);
    defaults.putAll(more);
    Map<String, Object> config = cluster.config(defaults);
    // Only the names that Kafka Streams gives its clients tell OrphanedTransactions which process
    // each is.
    config.keySet().removeIf(name -> name.matches("(main\\.)?(consumer\\.)?client\\.id"));
    config.put(StreamsConfig.APPLICATION_ID_CONFIG, cluster.topics().prefix());
    config.put(StreamsConfig.PROCESSING_GUARANTEE_CONFIG, StreamsConfig.EXACTLY_ONCE_V2);
    config.put(StreamsConfig.STATE_DIR_CONFIG, stateDir.toString());
    config.put(
        StreamsConfig.APPLICATION_SERVER_CONFIG,
        Utils.formatAddress(peers.self().host(), peers.self().port()));
    return config;
  }
}
