package io.echogram.cli;

import io.echogram.cli.broker.Login;
import io.echogram.cli.broker.Ports;
import io.echogram.processor.Peers;
import io.echogram.processor.PipelineSettings;
import io.echogram.schemas.BadInputException;
import io.echogram.schemas.Durations;
import io.echogram.schemas.wire.TopicSetup;
import io.echogram.server.http.Access;
import io.echogram.server.http.OwnUser;
import io.echogram.server.http.Token;
import java.net.InetAddress;
import java.net.URI;
import java.net.UnknownHostException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import org.apache.kafka.streams.StreamsConfig;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The options of every command that serves. */
final class ServerOptions {
  private static final int EMBEDDED_PARTITIONS = 4;

  @Option(
      names = "--port",
      paramLabel = "PORT",
      description = "For the API and the dashboard; 0 for any free one (default: 8080).")
  int port = 8080;

  @Option(
      names = "--host",
      paramLabel = "ADDRESS",
      description = "The address to listen on (default: 127.0.0.1).")
  String host = "127.0.0.1";

  @Option(
      names = "--kafka-port",
      paramLabel = "PORT",
      description = "For the embedded broker; 0 for any free one (default: 9092).")
  int kafkaPort = 9092;

  @Option(
      names = "--data-dir",
      paramLabel = "DIR",
      description = "Where the runs are kept (default: echogram-data).")
  Path dataDir = Path.of("echogram-data");

  @Option(
      names = "--partitions",
      paramLabel = "N",
      description =
          "For topics that do not exist yet (default: 4 on the embedded broker, 8 on a cluster).")
  private @Nullable Integer partitions;

  @Option(
      names = "--replication",
      paramLabel = "N",
      description = "Copies of each topic that does not exist yet (default: the cluster's).")
  private @Nullable Integer replication;

  // A thread for every core would gain little, and would slow the queries during an ingest.
  @Option(
      names = "--threads",
      paramLabel = "N",
      description =
          "Threads that process partitions (default: one for every two cores, at most 4).")
  private int threads = Math.max(1, Math.min(4, Runtime.getRuntime().availableProcessors() / 2));

  @Option(
      names = "--standbys",
      paramLabel = "N",
      description = "Spare copies of each store, on other instances (default: 0).")
  private int standbys;

  @Option(
      names = "--retention",
      paramLabel = "TIME",
      description = "Delete a run this long after its last event came, as in 30d (default: never).")
  private @Nullable String retention;

  @Option(
      names = "--advertised-url",
      paramLabel = "URL",
      description = "Where other instances reach this one (default: its host and port).")
  private @Nullable URI advertised;

  @Mixin final KeepOption keep = new KeepOption();

  @Mixin private final TokenOptions tokenOptions = new TokenOptions();

  @Option(
      names = "--shared",
      description = "Let the other users of this machine in. Without it only you get in.")
  private boolean shared;

  @Option(
      names = "--no-auth",
      description = "Let the API answer anyone without a token, off loopback too.")
  private boolean noAuth;

  @Option(
      names = "--private",
      description =
          "Demand the token even of you, at the API and the embedded broker. It is made if none is given.")
  private boolean isPrivate;

  /**
   * Who gets in.
   *
   * @param broker null if anyone on this machine does
   * @param kept the token, if the server is to leave it for its user's commands
   */
  record Admission(Access api, @Nullable Login broker, @Nullable Token kept) {}

  /**
   * Checks who may ask, before anything listens.
   *
   * @param user empty where the system cannot tell whose a connection is
   */
  Admission admission(boolean embedded, Optional<OwnUser> user) {
    InetAddress address = address();
    Token given = token(address.isLoopbackAddress());
    if (advertised != null
        && !Urls.ofServer("--advertised-url", advertised).getPath().matches("/?")) {
      throw new BadInputException("--advertised-url takes a scheme, a host and a port, no path");
    }
    int free = Ports.requireFree(address, port, "--port");
    URI url = advertised;
    if (url == null) {
      url = Urls.of(address.isAnyLocalAddress() ? ownName(embedded) : host, free);
    }
    OwnUser owner = isPrivate ? null : user.orElse(null);
    Token made = given == null && !shared && !noAuth ? Token.random() : null;
    Token token = given != null ? given : made;
    // A token that is given is asked of the owner too, who may run a proxy for others.
    Access api =
        new Access(
            host, free, address.isLoopbackAddress(), url, token, made == null ? null : owner);
    Login broker =
        shared || !embedded
            ? null
            : new Login(isPrivate && token != null ? token : Token.random(), owner);
    return new Admission(api, broker, isPrivate ? token : made);
  }

  /** The token that is given, if the options agree with it and with one another. */
  @Nullable Token token(boolean loopback) {
    Token token = tokenOptions.token();
    if (isPrivate && (noAuth || shared)) {
      throw new BadInputException(
          (noAuth ? "--no-auth" : "--shared") + " contradicts --private: drop one");
    }
    if (token != null && noAuth) {
      throw new BadInputException("--no-auth contradicts the token that is given: drop one");
    }
    if (token == null && !noAuth && !isPrivate && !loopback) {
      throw new BadInputException(
          "other machines can reach "
              + host
              + ", so the API needs a token: set "
              + TokenOptions.VARIABLE
              + " or give --token-file, or else let everyone in with --no-auth");
    }
    return token;
  }

  PipelineSettings pipeline(Path stateDir, Peers peers, boolean embedded) {
    int usual = embedded ? EMBEDDED_PARTITIONS : TopicSetup.DEFAULT_PARTITIONS;
    if (embedded && replication != null && replication > 1) {
      throw new BadInputException("--replication needs a cluster: give --bootstrap-servers");
    }
    return new PipelineSettings(
        stateDir,
        partitions == null ? usual : within("--partitions", partitions, 1, 1024),
        replication == null ? -1 : within("--replication", replication, 1, 99),
        Map.of(
            StreamsConfig.NUM_STREAM_THREADS_CONFIG, within("--threads", threads, 1, 1024),
            StreamsConfig.NUM_STANDBY_REPLICAS_CONFIG, within("--standbys", standbys, 0, 99)),
        peers,
        retention == null ? null : Duration.ofNanos(Durations.parseWidth(retention)),
        keep.bytes());
  }

  /** Who else can reach the server; empty if nobody can. */
  Optional<String> exposure(Access access, boolean embedded) {
    if (access.token() == null) {
      return Optional.of(
          (access.loopback() ? "Other users of this machine" : "Anyone who can reach this machine")
              + " can read and change the runs.");
    }
    return shared && embedded
        ? Optional.of(
            "Other users of this machine can read and change the runs through the embedded broker.")
        : Optional.empty();
  }

  void warnIfIgnored(int existingPartitions) {
    if (partitions != null && partitions != existingPartitions) {
      System.err.println(
          "--partitions has no effect: the topics exist, with " + existingPartitions + ".");
    }
  }

  private InetAddress address() {
    try {
      return InetAddress.getByName(host);
    } catch (UnknownHostException e) {
      throw new BadInputException("--host " + host + " is not a known name or address", e);
    }
  }

  /** Only this machine can reach the embedded broker, so any other instance is on it too. */
  private static String ownName(boolean embedded) {
    try {
      return embedded ? "127.0.0.1" : InetAddress.getLocalHost().getHostAddress();
    } catch (UnknownHostException e) {
      throw new BadInputException("this machine's name has no address: give --advertised-url", e);
    }
  }

  private static int within(String option, int value, int least, int most) {
    if (value < least || value > most) {
      throw new BadInputException(option + " must be from " + least + " to " + most);
    }
    return value;
  }
}
