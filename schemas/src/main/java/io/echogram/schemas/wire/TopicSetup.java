package io.echogram.schemas.wire;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import org.apache.kafka.clients.CommonClientConfigs;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.Config;
import org.apache.kafka.clients.admin.CreateTopicsResult;
import org.apache.kafka.clients.admin.ListTopicsOptions;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.KafkaFuture;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.common.errors.TopicExistsException;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;
import org.apache.kafka.common.utils.Utils;

/** Creates the topics that a cluster lacks, with retention set on purpose. */
public final class TopicSetup {
  public static final int DEFAULT_PARTITIONS = 8;
  private static final Duration PATIENCE = Duration.ofSeconds(5);
  private static final Duration PATIENCE_IF_LISTENING = Duration.ofSeconds(20);

  /** Short segments, because Kafka frees nothing from the one it is writing. */
  private static final Map<String, String> COMMON =
      Map.of(
          "max.message.bytes", Integer.toString(Topics.LARGEST_RECORD_BYTES),
          "segment.bytes", Integer.toString(128 << 20),
          "segment.ms", "600000",
          "retention.ms", "-1",
          "retention.bytes", "-1");

  /** Deleting a run writes tombstones, which must be acted on however few they are. */
  public static final Map<String, String> COMPACTED =
      Map.of("cleanup.policy", "compact", "max.compaction.lag.ms", "600000");

  /**
   * A deleted run leaves a tombstone for each of its windows, and Kafka keeps those for a day.
   * Their keys are much alike, and every client can read gzip.
   */
  private static final Map<String, String> WINDOWS =
      with(COMPACTED, Map.of("compression.type", "gzip"));

  /**
   * A slow job's records are mostly keys, which are much alike. Only Echogram reads them. Half of
   * them are dead within a minute, and Kafka compacts only closed segments.
   */
  private static final Map<String, String> CHANGELOG =
      with(COMPACTED, Map.of("compression.type", "lz4", "segment.ms", "20000"));

  /** Processed events are dropped within seconds, but only whole segments leave the disk. */
  private static final Map<String, String> QUEUE =
      Map.of(
          "cleanup.policy", "delete",
          "segment.bytes", Integer.toString(2 * Topics.LARGEST_RECORD_BYTES),
          "segment.ms", "20000");

  /**
   * The topics under one prefix on one cluster.
   *
   * @param id differs from that of any other, and of the same topics if they are made anew
   */
  public record Installation(String id, int partitions) {}

  private TopicSetup() {}

  /**
   * The number of partitions is that of the events topic, if that exists.
   *
   * @param replication -1 for the cluster's default
   */
  public static Installation ensure(Admin admin, Cluster cluster, int partitions, int replication) {
    try {
      return createMissing(admin, cluster, partitions, replication);
    } catch (ExecutionException e) {
      Throwable cause = e.getCause() == null ? e : e.getCause();
      throw new KafkaException(
          cause instanceof TimeoutException
              ? unreachable(cluster)
              : "Kafka at " + cluster + " refused: " + cause.getMessage());
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new KafkaException("interrupted while creating topics", e);
    }
  }

  private static Installation createMissing(
      Admin admin, Cluster cluster, int partitions, int replication)
      throws ExecutionException, InterruptedException {
    Topics topics = cluster.topics();
    ListTopicsOptions soon = new ListTopicsOptions().timeoutMs((int) patience(cluster).toMillis());
    Set<String> present = admin.listTopics(soon).names().get();
    int count =
        present.contains(topics.events())
            ? describe(admin, topics.events()).partitions().size()
            : partitions;
    List<NewTopic> missing = new ArrayList<>();
    missing.add(topic(cluster, topics.events(), count, replication, QUEUE));
    missing.add(topic(cluster, topics.runs(), 1, replication, COMPACTED));
    missing.add(
        topic(cluster, topics.rejected(), 1, replication, Map.of("retention.ms", "2592000000")));
    // One partition keeps each source in order, whatever keys its producer gives.
    missing.add(topic(cluster, topics.input(), 1, replication, QUEUE));
    missing.add(topic(cluster, topics.messages(), count, replication, COMPACTED));
    missing.add(topic(cluster, topics.windows(), count, replication, WINDOWS));
    missing.add(topic(cluster, changelog(topics), count, replication, CHANGELOG));
    missing.removeIf(topic -> present.contains(topic.name()));

    CreateTopicsResult created = admin.createTopics(missing);
    boolean raced = false;
    for (KafkaFuture<Void> each : created.values().values()) {
      raced |= existed(each);
    }
    String identifying = changelog(topics);
    if (raced || present.contains(identifying)) {
      return new Installation(
          describe(admin, identifying).topicId().toString(),
          describe(admin, topics.events()).partitions().size());
    }
    return new Installation(created.topicId(identifying).get().toString(), count);
  }

  /** How long to wait for a first answer: a closed port is a mistake, a slow one a busy machine. */
  public static Duration patience(Cluster cluster) {
    String chosen = cluster.settings().get(CommonClientConfigs.DEFAULT_API_TIMEOUT_MS_CONFIG);
    if (chosen != null) {
      return Duration.ofMillis(Long.parseLong(chosen));
    }
    return Arrays.stream(cluster.bootstrapServers().split(","))
            .filter(each -> !each.isBlank())
            .anyMatch(TopicSetup::isListening)
        ? PATIENCE_IF_LISTENING
        : PATIENCE;
  }

  public static String unreachable(Cluster cluster) {
    return "no Kafka broker answers at "
        + cluster
        + ": start 'echogram serve', or check --bootstrap-servers and --kafka-config."
        + " Another user's server must have --shared";
  }

  /** The name that Kafka Streams gives the changelog; creating it with the rest saves a round. */
  public static String changelog(Topics topics) {
    return topics.prefix() + "-runs-v1-changelog";
  }

  /** That of the input stage's store, which Kafka Streams creates. */
  public static String inputChangelog(Topics topics) {
    return topics.prefix() + "-input-v1-changelog";
  }

  private static boolean isListening(String address) {
    String host = Utils.getHost(address.strip());
    try (Socket socket = new Socket()) {
      socket.connect(new InetSocketAddress(host, Utils.getPort(address.strip())), 1000);
      return true;
    } catch (IOException e) {
      return false;
    }
  }

  private static boolean existed(KafkaFuture<Void> creation)
      throws ExecutionException, InterruptedException {
    try {
      creation.get();
      return false;
    } catch (ExecutionException e) {
      if (e.getCause() instanceof TopicExistsException) {
        return true;
      }
      throw e;
    }
  }

  /** A topic that another process has just made takes a moment to reach every broker. */
  private static TopicDescription describe(Admin admin, String topic)
      throws ExecutionException, InterruptedException {
    long deadline = System.nanoTime() + PATIENCE.toNanos();
    while (true) {
      try {
        return admin
            .describeTopics(List.of(topic))
            .allTopicNames()
            .get()
            .values()
            .iterator()
            .next();
      } catch (ExecutionException e) {
        if (!(e.getCause() instanceof UnknownTopicOrPartitionException)
            || System.nanoTime() > deadline) {
          throw e;
        }
        Thread.sleep(50);
      }
    }
  }

  /** Those of one topic, with the user's on top. */
  public static Map<String, String> settings(Cluster cluster, Map<String, String> own) {
    Map<String, String> config = with(with(COMMON, own), cluster.topicSettings());
    config.values().removeIf(String::isEmpty);
    return config;
  }

  private static Map<String, String> with(Map<String, String> settings, Map<String, String> more) {
    Map<String, String> both = new HashMap<>(settings);
    both.putAll(more);
    return both;
  }

  /** How long the changelog shows that a key was deleted. */
  public static Duration tombstonesKept(Admin admin, Cluster cluster) {
    ConfigResource topic =
        new ConfigResource(ConfigResource.Type.TOPIC, changelog(cluster.topics()));
    Config config =
        admin
            .describeConfigs(List.of(topic))
            .all()
            .toCompletionStage()
            .toCompletableFuture()
            .exceptionally(refused -> Map.of())
            .join()
            .get(topic);
    // Kafka's default, for a client that may not read the settings.
    return config == null
        ? Duration.ofDays(1)
        : Duration.ofMillis(Long.parseLong(config.get("delete.retention.ms").value()));
  }

  private static NewTopic topic(
      Cluster cluster, String name, int partitions, int replicas, Map<String, String> own) {
    Map<String, String> config = settings(cluster, own);
    if (replicas >= 3) {
      // Whatever is acknowledged then outlives one broker, and writing goes on without that one.
      config.putIfAbsent("min.insync.replicas", Integer.toString(replicas - 1));
    }
    Optional<Short> factor = replicas < 0 ? Optional.empty() : Optional.of((short) replicas);
    return new NewTopic(name, Optional.of(partitions), factor).configs(config);
  }
}
