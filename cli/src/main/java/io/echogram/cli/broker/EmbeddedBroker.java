package io.echogram.cli.broker;

import io.echogram.schemas.wire.Cluster;
import io.echogram.server.http.OwnUser;
import java.io.OutputStream;
import java.io.PrintStream;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.TreeMap;
import java.util.stream.Collectors;
import kafka.server.KafkaConfig;
import kafka.server.KafkaRaftServer;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.utils.Time;
import org.apache.kafka.metadata.storage.Formatter;
import org.apache.kafka.server.common.Feature;
import org.apache.kafka.server.common.MetadataVersion;
import org.jspecify.annotations.Nullable;

/** A real single-node KRaft broker inside this process, on loopback. */
public final class EmbeddedBroker implements AutoCloseable {
  private static final String HOST = "127.0.0.1";
  private static final int NODE = 1;
  private static final String CLIENTS = "PLAINTEXT";
  private static final String RELAYED = "RELAYED";
  static final String CONTROLLER = "CONTROLLER";

  /** What a cluster of one needs, and what a start in seconds needs. */
  private static final Map<String, String> SETTINGS =
      Map.ofEntries(
          Map.entry("process.roles", "broker,controller"),
          Map.entry("controller.listener.names", CONTROLLER),
          Map.entry("inter.broker.listener.name", CLIENTS),
          Map.entry("auto.create.topics.enable", "false"),
          Map.entry("offsets.topic.replication.factor", "1"),
          Map.entry("offsets.topic.num.partitions", "1"),
          Map.entry("transaction.state.log.replication.factor", "1"),
          Map.entry("transaction.state.log.min.isr", "1"),
          Map.entry("transaction.state.log.num.partitions", "1"),
          Map.entry("transaction.abort.timed.out.transaction.cleanup.interval.ms", "1000"),
          Map.entry("group.initial.rebalance.delay.ms", "0"),
          Map.entry("group.coordinator.threads", "1"),
          Map.entry("broker.heartbeat.interval.ms", "500"),
          Map.entry("broker.session.timeout.ms", "2000"),
          Map.entry("controller.quorum.retry.backoff.ms", "5"),
          Map.entry("metadata.max.idle.interval.ms", "0"),
          Map.entry("compression.gzip.level", "1"),
          Map.entry("log.cleaner.dedupe.buffer.size", Integer.toString(4 << 20)),
          // Kafka frees nothing from the segment that it is writing, and a live run commits twice a
          // second.
          Map.entry("offsets.topic.segment.bytes", Integer.toString(1 << 20)),
          Map.entry("transaction.state.log.segment.bytes", Integer.toString(1 << 20)),
          Map.entry("log.cleaner.backoff.ms", "3000"),
          Map.entry("log.index.size.max.bytes", Integer.toString(1 << 20)),
          Map.entry("log.retention.check.interval.ms", "3000"),
          Map.entry("log.segment.delete.delay.ms", "1000"),
          Map.entry("num.network.threads", "1"),
          Map.entry("num.io.threads", "2"),
          Map.entry("background.threads", "2"),
          Map.entry("socket.send.buffer.bytes", "-1"),
          Map.entry("socket.receive.buffer.bytes", "-1"),
          Map.entry("metric.reporters", ""));

  static {
    // The broker logs through SLF4J, but would spend a tenth of a second on starting Log4j too.
    System.setProperty(
        "log4j2.loggerContextFactory",
        "org.apache.logging.log4j.simple.SimpleLoggerContextFactory");
  }

  private final KafkaRaftServer server;
  private final int port;
  private final int directPort;
  private final @Nullable Login login;
  private @Nullable OwnerRelay relay;

  private EmbeddedBroker(KafkaRaftServer server, int port, int directPort, @Nullable Login login) {
    this.server = server;
    this.port = port;
    this.directPort = directPort;
    this.login = login;
  }

  /**
   * @param port 0 for any free one
   * @param login null to let anyone in
   */
  @SuppressWarnings("AddressSelection") // The host is an address, not a name.
  public static EmbeddedBroker start(Path folder, int port, @Nullable Login login) {
    OwnUser owner = login == null ? null : login.owner();
    int clientPort = port == 0 ? Ports.free() : port;
    int directPort = owner == null ? clientPort : Ports.free();
    int controllerPort = Ports.free();
    Map<String, Integer> listeners =
        new TreeMap<>(Map.of(CLIENTS, directPort, CONTROLLER, controllerPort));
    Properties settings = new Properties();
    settings.putAll(SETTINGS);
    settings.setProperty("node.id", Integer.toString(NODE));
    settings.setProperty("log.dirs", folder.toString());
    settings.setProperty("controller.quorum.voters", NODE + "@" + HOST + ":" + controllerPort);
    int relayedPort = owner == null ? 0 : Ports.free();
    if (owner != null) {
      listeners.put(RELAYED, relayedPort);
      // A client is sent on to the address that its listener advertises.
      settings.setProperty(
          "advertised.listeners", addresses(Map.of(CLIENTS, directPort, RELAYED, clientPort)));
    }
    settings.setProperty("listeners", addresses(listeners));
    if (login != null) {
      login.demandOn(List.copyOf(listeners.keySet()), settings);
    }
    prepare(folder, settings);
    KafkaRaftServer server =
        new KafkaRaftServer(KafkaConfig.fromProps(settings, false), Time.SYSTEM);
    server.startup();
    EmbeddedBroker broker = new EmbeddedBroker(server, clientPort, directPort, login);
    if (login != null && owner != null) {
      try {
        broker.relay =
            OwnerRelay.start(
                new InetSocketAddress(HOST, clientPort),
                new InetSocketAddress(HOST, relayedPort),
                login.password(),
                owner);
      } catch (KafkaException e) {
        broker.close();
        throw e;
      }
    }
    return broker;
  }

  /** Makes a folder fit for a broker's start, be it new or left by a kill. */
  static void prepare(Path folder, Properties settings) {
    if (!Files.exists(folder.resolve("meta.properties"))) {
      format(folder, Integer.parseInt(settings.getProperty("node.id")));
    }
    if (KilledBroker.isIn(folder)) {
      KilledBroker.fence(settings);
    }
  }

  /** Where other processes reach it. */
  public String address() {
    return HOST + ":" + port;
  }

  /** For the clients in this process, which have the login and so need no relay. */
  Cluster direct(Cluster cluster) {
    return login == null ? cluster : cluster.via(HOST + ":" + directPort, login.clientSettings());
  }

  @Override
  public void close() {
    if (relay != null) {
      relay.close();
    }
    server.shutdown();
    server.awaitShutdown();
  }

  private static String addresses(Map<String, Integer> listeners) {
    return listeners.entrySet().stream()
        .map(listener -> listener.getKey() + "://" + HOST + ":" + listener.getValue())
        .collect(Collectors.joining(","));
  }

  private static void format(Path folder, int node) {
    try {
      new Formatter()
          .setPrintStream(new PrintStream(OutputStream.nullOutputStream()))
          .setSupportedFeatures(Feature.PRODUCTION_FEATURES)
          .setReleaseVersion(MetadataVersion.LATEST_PRODUCTION)
          .setNodeId(node)
          .setClusterId(Uuid.randomUuid().toString())
          .setControllerListenerName(CONTROLLER)
          .setMetadataLogDirectory(folder.toString())
          .addDirectory(folder.toString())
          .run();
    } catch (Exception e) {
      throw new KafkaException("cannot prepare " + folder + " for Kafka: " + e.getMessage(), e);
    }
  }
}
