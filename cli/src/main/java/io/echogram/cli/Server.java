package io.echogram.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.echogram.cli.broker.DataFolder;
import io.echogram.cli.broker.EmbeddedBroker;
import io.echogram.cli.broker.EmbeddedPipeline;
import io.echogram.cli.broker.FatalErrors;
import io.echogram.cli.broker.Ports;
import io.echogram.processor.Pipeline;
import io.echogram.processor.PipelineSettings;
import io.echogram.server.http.Access;
import io.echogram.server.http.Token;
import io.echogram.server.http.WebServer;
import java.net.InetAddress;
import java.net.URLEncoder;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.function.Consumer;
import org.apache.kafka.common.KafkaException;
import org.slf4j.LoggerFactory;

/** All that serves: the data folder, a broker unless there is a cluster, the processor, HTTP. */
@SuppressWarnings("NullAway.Init") // start() sets the fields or throws.
final class Server implements AutoCloseable {
  private final Deque<AutoCloseable> parts = new ArrayDeque<>();
  private Pipeline pipeline;
  private String url;

  private Server() {}

  /** Returns when queries work. */
  static Server start(ServerOptions options, KafkaOptions kafka) {
    return start(options, kafka, folder -> {});
  }

  /**
   * @param reserved told once the ports and the folder are found free, before the slow part
   */
  static Server start(ServerOptions options, KafkaOptions kafka, Consumer<DataFolder> reserved) {
    Server server = new Server();
    try {
      server.open(options, kafka, reserved);
      return server;
    } catch (RuntimeException e) {
      server.close();
      throw e;
    }
  }

  Pipeline pipeline() {
    return pipeline;
  }

  String url() {
    return url;
  }

  /** Serves until the process is interrupted, and throws if the processor stops first. */
  @SuppressWarnings("DoNotCallSuggester") // It returns only by throwing, on purpose.
  void serveForever() {
    throw new KafkaException("the processor stopped", pipeline.failure().join());
  }

  @Override
  public synchronized void close() {
    while (!parts.isEmpty()) {
      try {
        parts.pop().close();
      } catch (Exception e) {
        LoggerFactory.getLogger(Server.class).warn("could not close cleanly", e);
      }
    }
  }

  private void open(ServerOptions options, KafkaOptions kafka, Consumer<DataFolder> reserved) {
    String servers = kafka.bootstrapServers;
    Ports.reserve(options.kafkaPort);
    Access access = options.access(servers == null);
    int kafkaPort =
        servers == null
            ? Ports.requireFree(InetAddress.getLoopbackAddress(), options.kafkaPort, "--kafka-port")
            : 0;
    Token token = access.token();
    String secret = options.isPrivate && token != null ? token.reveal() : null;
    FatalErrors.watch(
        options.dataDir, "the stored runs are safe; make room, and start again to go on");
    DataFolder folder = keep(DataFolder.open(options.dataDir));
    PipelineSettings settings = options.pipeline(folder.state(), access, servers == null);
    keep(Keyring.keep(Keyring.token(access.port()), secret));
    if (servers == null) {
      keep(
          Keyring.keep(
              Keyring.properties(kafkaPort),
              secret == null ? null : EmbeddedBroker.clientProperties(secret)));
    }
    reserved.accept(folder);
    pipeline =
        servers == null
            ? keep(EmbeddedPipeline.start(folder, kafkaPort, secret, kafka::cluster, settings))
                .pipeline()
            : keep(Pipeline.start(kafka.cluster(servers), settings));
    options.warnIfIgnored(pipeline.installation().partitions());
    keep(WebServer.start(pipeline, access));
    url =
        Urls.of(access.host(), access.port())
            + (secret == null ? "" : "/#token=" + URLEncoder.encode(secret, UTF_8));
    var unused = pipeline.obstacle().thenAccept(System.err::println);
    pipeline.ready().join();
    options.exposure(access, servers == null).ifPresent(System.err::println);
    if (secret != null) {
      System.err.println(
          "The token is in "
              + Keyring.token(access.port())
              + (servers == null
                  ? ", and the settings for Kafka's clients in " + Keyring.properties(kafkaPort)
                  : "")
              + ".");
    }
  }

  private <T extends AutoCloseable> T keep(T part) {
    parts.push(part);
    return part;
  }
}
