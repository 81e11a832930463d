package io.echogram.cli.faults;

import static java.util.stream.Collectors.joining;

import io.echogram.cli.Echogram;
import io.echogram.cli.broker.Ports;
import io.echogram.cli.broker.StandaloneBroker;
import io.echogram.schemas.wire.BuiltInRegistry;
import io.echogram.schemas.wire.Cluster;
import io.echogram.schemas.wire.Topics;
import io.echogram.testsupport.Fixtures;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.metadata.storage.Formatter;
import org.apache.kafka.server.common.Feature;
import org.apache.kafka.server.common.MetadataVersion;

/** Stock Kafka brokers on loopback, each in a process of its own. */
final class Brokers implements AutoCloseable {
  static final String PASSWORD = "sasl-secret-0815";
  static final String STORE_PASSWORD = "store-secret-0816";

  private static final String LOGIN = "org.apache.kafka.common.security.plain.PlainLoginModule";
  private static final Path TOOLS = Path.of(System.getProperty("java.home"), "bin");

  private final Path folder;
  private final Process[] processes;
  private final List<String> addresses;
  private final List<String> controllers;
  private final Map<String, String> client = new HashMap<>();
  private final Map<String, String> common = new HashMap<>();

  /**
   * Starts them, and returns when all have joined.
   *
   * @param secured whether clients need TLS and SASL
   */
  Brokers(Path folder, int count, boolean secured) throws Exception {
    this.folder = folder;
    processes = new Process[count];
    addresses = Stream.generate(Brokers::freeAddress).limit(count).toList();
    controllers = Stream.generate(Brokers::freeAddress).limit(count).toList();
    if (secured) {
      secure();
    }
    // No test is about time, and a busy machine takes long over a TLS handshake.
    client.put("default.api.timeout.ms", "120000");
    write(clientConfig(), client);
    String clusterId = Uuid.randomUuid().toString();
    try {
      for (int node = 0; node < count; node++) {
        prepare(node, clusterId, secured ? "SASL_SSL" : "PLAINTEXT");
        start(node);
      }
      awaitAll();
    } catch (Exception | AssertionError e) {
      close();
      throw e;
    }
  }

  String servers() {
    return String.join(",", addresses);
  }

  Path clientConfig() {
    return folder.resolve("client.properties");
  }

  Cluster cluster() {
    return new Cluster(servers(), client, new Topics(Topics.DEFAULT_PREFIX), new BuiltInRegistry());
  }

  /** Returns when it answers, since a command that starts without a broker gives up. */
  void restart(int node) throws IOException {
    start(node);
    awaitAll();
  }

  private Path settings(int node) {
    return folder.resolve("broker-" + node + ".properties");
  }

  private void awaitAll() {
    try (Admin admin = Admin.create(cluster().config(Map.of()))) {
      Echogram.await("the brokers", () -> joined(admin) == processes.length);
    }
  }

  private void start(int node) throws IOException {
    processes[node] =
        new ProcessBuilder(
                TOOLS.resolve("java").toString(),
                "-Xmx400m",
                "-XX:+UseSerialGC",
                "-XX:TieredStopAtLevel=1",
                "-XX:-UsePerfData",
                "-Djava.io.tmpdir=" + folder,
                "-Dorg.slf4j.simpleLogger.defaultLogLevel=error",
                "-cp",
                Echogram.LAUNCHER.resolve("../../lib").normalize() + "/*",
                // With no other to lead its partitions, one broker could lose a commit.
                processes.length == 1 ? StandaloneBroker.class.getName() : "kafka.Kafka",
                settings(node).toString())
            .redirectErrorStream(true)
            .redirectOutput(folder.resolve("broker-" + node + ".log").toFile())
            .start();
  }

  void kill(int node) {
    processes[node].destroyForcibly().onExit().join();
  }

  @Override
  public void close() {
    IntStream.range(0, processes.length).filter(n -> processes[n] != null).forEach(this::kill);
  }

  private void secure() throws IOException, InterruptedException {
    String store = folder.resolve("keys.p12").toString();
    String options =
        "-genkeypair -keyalg EC -dname CN=localhost -ext san=ip:127.0.0.1 -keystore keys.p12"
            + " -storepass "
            + STORE_PASSWORD;
    Fixtures.run(
        folder,
        Stream.concat(Stream.of(TOOLS.resolve("keytool").toString()), Stream.of(options.split(" ")))
            .toArray(String[]::new));
    common.put("ssl.keystore.location", store);
    common.put("ssl.keystore.password", STORE_PASSWORD);
    common.put("sasl.enabled.mechanisms", "PLAIN");
    common.put(
        "listener.name.client.plain.sasl.jaas.config",
        LOGIN + " required user_lab=\"" + PASSWORD + "\";");
    client.put("security.protocol", "SASL_SSL");
    client.put("ssl.truststore.location", store);
    client.put("ssl.truststore.password", STORE_PASSWORD);
    client.put("sasl.mechanism", "PLAIN");
    client.put(
        "sasl.jaas.config", LOGIN + " required username=\"lab\" password=\"" + PASSWORD + "\";");
  }

  private void prepare(int node, String clusterId, String protocol) throws Exception {
    String logs = folder.resolve("broker-" + node).toString();
    Map<String, String> own = new HashMap<>(common);
    own.put("node.id", Integer.toString(node));
    own.put("log.dirs", logs);
    own.put("process.roles", "broker,controller");
    own.put(
        "controller.quorum.voters",
        IntStream.range(0, processes.length)
            .mapToObj(voter -> voter + "@" + controllers.get(voter))
            .collect(joining(",")));
    own.put(
        "listeners",
        "CLIENT://%s,CONTROLLER://%s,BROKER://%s"
            .formatted(addresses.get(node), controllers.get(node), freeAddress()));
    own.put(
        "listener.security.protocol.map",
        "CONTROLLER:PLAINTEXT,BROKER:PLAINTEXT,CLIENT:" + protocol);
    own.put("controller.listener.names", "CONTROLLER");
    own.put("inter.broker.listener.name", "BROKER");
    own.put("auto.create.topics.enable", "false");
    for (String topic : List.of("offsets.topic", "transaction.state.log")) {
      own.put(topic + ".replication.factor", Integer.toString(processes.length));
      own.put(topic + ".num.partitions", "1");
    }
    own.put("transaction.state.log.min.isr", Integer.toString(processes.length / 2 + 1));
    own.put("group.initial.rebalance.delay.ms", "0");
    own.put("broker.heartbeat.interval.ms", "500");
    own.put("broker.session.timeout.ms", "5000");
    own.put("log.cleaner.dedupe.buffer.size", Integer.toString(16 << 20));
    write(settings(node), own);
    new Formatter()
        .setPrintStream(new PrintStream(OutputStream.nullOutputStream()))
        .setSupportedFeatures(Feature.PRODUCTION_FEATURES)
        .setReleaseVersion(MetadataVersion.LATEST_PRODUCTION)
        .setNodeId(node)
        .setClusterId(clusterId)
        .setControllerListenerName("CONTROLLER")
        .setMetadataLogDirectory(logs)
        .addDirectory(logs)
        .run();
  }

  private static void write(Path file, Map<String, String> settings) throws IOException {
    Files.write(file, settings.entrySet().stream().map(Object::toString).toList());
  }

  private static int joined(Admin admin) {
    try {
      return admin.describeCluster().nodes().get().size();
    } catch (ExecutionException | InterruptedException e) {
      return 0;
    }
  }

  private static String freeAddress() {
    return "127.0.0.1:" + Ports.free();
  }
}
