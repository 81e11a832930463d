package io.echogram.schemas.wire;

import io.echogram.schemas.BadInputException;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Supplier;
import org.apache.avro.specific.SpecificRecordBase;

/**
 * How to reach one Echogram installation on Kafka.
 *
 * @param settings the user's own, such as TLS and SASL, for every client
 * @param address what users give as --bootstrap-servers, which this process may bypass
 */
public record Cluster(
    String bootstrapServers,
    Map<String, String> settings,
    Topics topics,
    Registry registry,
    String address) {

  private static final String TOPIC = "topic.";

  /** Below this, the pages of a store would not fit. */
  private static final int LEAST_RECORD_BYTES = 1 << 20;

  public Cluster(
      String bootstrapServers, Map<String, String> settings, Topics topics, Registry registry) {
    this(bootstrapServers, settings, topics, registry, bootstrapServers);
  }

  /** The same cluster through another of its listeners, which needs more settings. */
  public Cluster via(String listener, Map<String, String> more) {
    Map<String, String> all = new HashMap<>(settings);
    all.putAll(more);
    return new Cluster(listener, all, topics, registry, address);
  }

  /** The user's settings for new topics. An empty one is left to the cluster. */
  public Map<String, String> topicSettings() {
    Map<String, String> own = new HashMap<>();
    settings.forEach(
        (name, value) -> {
          if (name.startsWith(TOPIC)) {
            own.put(name.substring(TOPIC.length()), value);
          }
        });
    return own;
  }

  /** The most bytes in a record. */
  public int largestRecord() {
    String chosen =
        settings.getOrDefault(TOPIC + "max.message.bytes", "" + Topics.LARGEST_RECORD_BYTES);
    if (!chosen.matches("\\d{1,9}") || Integer.parseInt(chosen) < LEAST_RECORD_BYTES) {
      throw new BadInputException(
          TOPIC + "max.message.bytes must be a number from " + LEAST_RECORD_BYTES + " on");
    }
    return Integer.parseInt(chosen);
  }

  /** How many bytes a producer gathers for one partition. Kafka's cost is by the request. */
  public int producerBatch() {
    return Math.min(512 << 10, largestRecord() / 4);
  }

  /** A client's configuration: its own defaults, overridden by the user's. */
  public Map<String, Object> config(Map<String, Object> defaults) {
    Map<String, Object> config = new HashMap<>(defaults);
    config.put("enable.metrics.push", false);
    config.put("metric.reporters", "");
    settings.forEach(
        (name, value) -> {
          if (!name.startsWith(TOPIC)) {
            config.put(name, value);
          }
        });
    config.put("bootstrap.servers", bootstrapServers);
    return config;
  }

  public <T extends SpecificRecordBase> AvroCodec<T> codec(Supplier<T> factory, String topic) {
    return new AvroCodec<>(factory, registry, topic);
  }

  /** Leaves out the settings, which hold secrets. */
  @Override
  public String toString() {
    return address;
  }
}
