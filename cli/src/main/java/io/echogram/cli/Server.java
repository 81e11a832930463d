package io.echogram.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.echogram.cli.broker.DataFolder;
import io.echogram.cli.broker.EmbeddedPipeline;
import io.echogram.cli.broker.FatalErrors;
import io.echogram.cli.broker.Login;
import io.echogram.cli.broker.Ports;
import io.echogram.processor.Pipeline;
import io.echogram.processor.PipelineSettings;
import io.echogram.schemas.BadInputException;
import io.echogram.server.http.Access;
import io.echogram.server.http.OwnUser;
import io.echogram.server.http.Token;
import io.echogram.server.http.WebServer;
import java.net.InetAddress;
import java.net.URLEncoder;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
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
    ServerOptions.Admission admission = options.admission(servers == null, OwnUser.find());
    Access access = admission.api();
    int kafkaPort =
        servers == null
            ? Ports.requireFree(InetAddress.getLoopbackAddress(), options.kafkaPort, "--kafka-port")
            : 0;
    FatalErrors.watch(
        options.dataDir, "the stored runs are safe; make room, and start again to go on");
    DataFolder folder = keep(DataFolder.open(options.dataDir));
    PipelineSettings settings = options.pipeline(folder.state(), access, servers == null);
    List<String> notes = leaveSecrets(admission, kafkaPort);
    reserved.accept(folder);
    pipeline =
        servers == null
            ? keep(EmbeddedPipeline.start(
                    folder, kafkaPort, admission.broker(), kafka::cluster, settings))
                .pipeline()
            : keep(Pipeline.start(kafka.cluster(servers), settings));
    options.warnIfIgnored(pipeline.installation().partitions());
    keep(WebServer.start(pipeline, access));
    // The URL ends up in a job's log, so it has the token only if a browser needs that.
    Token needed = access.owner() == null ? admission.kept() : null;
    url =
        Urls.of(access.host(), access.port())
            + (needed == null ? "" : "/#token=" + URLEncoder.encode(needed.reveal(), UTF_8));
    var unused = pipeline.obstacle().thenAccept(System.err::println);
    pipeline.ready().join();
    options.exposure(access, servers == null).ifPresent(System.err::println);
    notes.forEach(System.err::println);
  }

  /**
   * Fills the {@link Keyring}, and gives what the user must be told of it.
   *
   * @param kafkaPort 0 without an embedded broker
   */
  private List<String> leaveSecrets(ServerOptions.Admission admission, int kafkaPort) {
    List<String> notes = new ArrayList<>();
    Path tokenFile = Keyring.token(admission.api().port());
    Token token = admission.kept();
    boolean needed = token != null && admission.api().owner() == null;
    try {
      keep(Keyring.keep(tokenFile, token == null ? null : token.reveal()));
    } catch (BadInputException e) {
      // Many compute nodes have no home folder to write to, and the owner gets in without.
      if (needed) {
        throw e;
      }
    }
    if (needed) {
      notes.add("The token is in " + tokenFile + ".");
    }
    if (kafkaPort != 0) {
      Login login = admission.broker();
      String settings = login == null || login.owner() != null ? null : login.clientProperties();
      keep(Keyring.keep(Keyring.properties(kafkaPort), settings));
      if (settings != null) {
        notes.add("The settings for Kafka's clients are in " + Keyring.properties(kafkaPort) + ".");
      }
    }
    return notes;
  }

  private <T extends AutoCloseable> T keep(T part) {
    parts.push(part);
    return part;
  }
}
