package io.echogram.cli.broker;

import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Properties;
import java.util.stream.Stream;
import kafka.server.KafkaConfig;
import kafka.server.KafkaRaftServer;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.security.plain.PlainLoginModule;
import org.apache.kafka.common.utils.Time;
import org.apache.kafka.metadata.storage.Formatter;
import org.apache.kafka.server.common.Feature;
import org.apache.kafka.server.common.MetadataVersion;
import org.jspecify.annotations.Nullable;

/** A real single-node KRaft broker inside this process, on loopback. */
public final class EmbeddedBroker implements AutoCloseable {
  /** Two weeks. */
  static final int LONGEST_TIMEOUT_MS = 14 * 24 * 3_600_000;

  private static final String HOST = "127.0.0.1";
  private static final int NODE = 1;
  private static final String USER = "echogram";

  /** What a cluster of one needs, and what a start in seconds needs. */
  private static final Map<String, String> SETTINGS =
      Map.ofEntries(
          Map.entry("process.roles", "broker,controller"),
          Map.entry("controller.listener.names", "CONTROLLER"),
          Map.entry("auto.create.topics.enable", "false"),
          Map.entry("offsets.topic.replication.factor", "1"),
          Map.entry("offsets.topic.num.partitions", "1"),
          Map.entry("transaction.state.log.replication.factor", "1"),
          Map.entry("transaction.state.log.min.isr", "1"),
          Map.entry("transaction.state.log.num.partitions", "1"),
          Map.entry("transaction.abort.timed.out.transaction.cleanup.interval.ms", "1000"),
          Map.entry("group.initial.rebalance.delay.ms", "0"),
          Map.entry("group.max.session.timeout.ms", Integer.toString(LONGEST_TIMEOUT_MS)),
          Map.entry("transaction.max.timeout.ms", Integer.toString(LONGEST_TIMEOUT_MS)),
          Map.entry("group.coordinator.threads", "1"),
          Map.entry("broker.heartbeat.interval.ms", "500"),
          Map.entry("broker.session.timeout.ms", "2000"),
          Map.entry("controller.quorum.retry.backoff.ms", "5"),
          Map.entry("metadata.max.idle.interval.ms", "0"),
          Map.entry("compression.gzip.level", "1"),
          Map.entry("log.cleaner.dedupe.buffer.size", Integer.toString(4 << 20)),
          Map.entry("log.index.size.max.bytes", Integer.toString(1 << 20)),
          Map.entry("log.retention.check.interval.ms", "30000"),
          Map.entry("log.segment.delete.delay.ms", "5000"),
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

  private EmbeddedBroker(KafkaRaftServer server, int port) {
    this.server = server;
    this.port = port;
  }

  /**
   * @param port 0 for any free one
   * @param password what clients must give; null to let anyone in
   */
  public static EmbeddedBroker start(Path folder, int port, @Nullable String password) {
    int clientPort = port == 0 ? Ports.free() : port;
    String controller = HOST + ":" + Ports.free();
    String controllerListener = "CONTROLLER://" + controller;
    Properties settings = new Properties();
    settings.putAll(SETTINGS);
    settings.setProperty("node.id", Integer.toString(NODE));
    settings.setProperty("log.dirs", folder.toString());
    settings.setProperty("controller.quorum.voters", NODE + "@" + controller);
    settings.setProperty(
        "listeners", "PLAINTEXT://" + HOST + ":" + clientPort + "," + controllerListener);
    if (password != null) {
      settings.setProperty(
          "listener.security.protocol.map", "PLAINTEXT:SASL_PLAINTEXT,CONTROLLER:SASL_PLAINTEXT");
      settings.setProperty("inter.broker.listener.name", "PLAINTEXT");
      Stream.of(
              "sasl.enabled.mechanisms",
              "sasl.mechanism.inter.broker.protocol",
              "sasl.mechanism.controller.protocol")
          .forEach(name -> settings.setProperty(name, "PLAIN"));
      Stream.of("plaintext", "controller")
          .forEach(
              listener ->
                  settings.setProperty(
                      "listener.name." + listener + ".plain.sasl.jaas.config",
                      login(password) + " user_" + USER + "=" + quoted(password) + ";"));
    }
    if (!Files.exists(folder.resolve("meta.properties"))) {
      format(folder);
    }
    if (KilledBroker.isIn(folder)) {
      KilledBroker.fence(settings, controllerListener);
    }
    KafkaRaftServer server =
        new KafkaRaftServer(KafkaConfig.fromProps(settings, false), Time.SYSTEM);
    server.startup();
    return new EmbeddedBroker(server, clientPort);
  }

  /** What a client needs for a broker with a password, as the text of a properties file. */
  public static String clientProperties(String password) {
    return "security.protocol=SASL_PLAINTEXT\nsasl.mechanism=PLAIN\nsasl.jaas.config="
        + login(password).replace("\\", "\\\\")
        + ";\n";
  }

  private static String login(String password) {
    return PlainLoginModule.class.getName()
        + " required username="
        + quoted(USER)
        + " password="
        + quoted(password);
  }

  private static String quoted(String text) {
    return '"' + text.replace("\\", "\\\\").replace("\"", "\\\"") + '"';
  }

  public String address() {
    return HOST + ":" + port;
  }

  @Override
  public void close() {
    server.shutdown();
    server.awaitShutdown();
  }

  private static void format(Path folder) {
    try {
      new Formatter()
          .setPrintStream(new PrintStream(OutputStream.nullOutputStream()))
          .setSupportedFeatures(Feature.PRODUCTION_FEATURES)
          .setReleaseVersion(MetadataVersion.LATEST_PRODUCTION)
          .setNodeId(NODE)
          .setClusterId(Uuid.randomUuid().toString())
          .setControllerListenerName("CONTROLLER")
          .setMetadataLogDirectory(folder.toString())
          .addDirectory(folder.toString())
          .run();
    } catch (Exception e) {
      throw new KafkaException("cannot prepare " + folder + " for Kafka: " + e.getMessage(), e);
    }
  }
}
