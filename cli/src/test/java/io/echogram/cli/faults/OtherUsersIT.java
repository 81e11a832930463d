package io.echogram.cli.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.echogram.cli.Echogram;
import io.echogram.cli.broker.Ports;
import io.echogram.testsupport.Fixtures;
import io.echogram.testsupport.Needs;
import java.net.InetAddress;
import java.net.NetworkInterface;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What a real second user of the machine gets from a server. */
@Needs({"setpriv", "curl", "ss", "bash"})
class OtherUsersIT {
  private static final List<String> OWNER = List.of();
  private static final List<String> OTHER =
      List.of("setpriv", "--reuid=65534", "--regid=65534", "--clear-groups");

  /** Sends DescribeCluster, which brokers and controllers answer, and counts four bytes back. */
  private static final String ASK_KAFKA =
      """
      exec 3<>/dev/tcp/127.0.0.1/$0 || exit
      trap '' PIPE
      printf '\\0\\0\\0\\15\\0\\74\\0\\0\\0\\0\\0\\1\\377\\377\\0\\0\\0' >&3
      head -c 4 <&3 | wc -c
      """;

  @TempDir Path folder;

  private final int kafkaPort = Ports.free();

  @BeforeEach
  void requireRoot() throws Exception {
    assumeTrue(run(OWNER, "id", "-u").equals("0"), "needs root, to be another user");
  }

  @ParameterizedTest
  @ValueSource(strings = {"127.0.0.1", "::1"})
  void byDefaultOnlyTheOwnerGetsIn(String host) throws Exception {
    assumeTrue(
        NetworkInterface.getByInetAddress(InetAddress.getByName(host)) != null, "needs " + host);
    try (Echogram serve = serve(folder, "--host", host, Fixtures.sample("late_sender.trace"))) {
      String url = url(serve);
      serve.awaitOutput("Loaded the run");
      String run = url + "/api/v1/runs/late_sender";

      assertThat(status(OTHER, "-X", "DELETE", run)).isEqualTo("401");
      for (String path :
          List.of(
              "/api/v1/runs", "/metrics", "/registry/subjects", "/internal/runs-v1/partitions")) {
        assertThat(status(OTHER, url + path)).as(path).isEqualTo("401");
        assertThat(status(OWNER, url + path)).as(path).isEqualTo("200");
      }
      assertThat(status(OWNER, run)).isEqualTo("200");
      try (Stream<Path> kept = Files.list(folder.resolve("echogram"))) {
        String token = Files.readString(kept.findFirst().orElseThrow());
        assertThat(status(OTHER, "--oauth2-bearer", token, run)).isEqualTo("200");
        assertThat(serve.out() + serve.err()).doesNotContain(token);
      }

      assertThat(kafkaAnswers(OWNER, kafkaPort)).isTrue();
      assertThat(kafkaPorts(serve)).contains(kafkaPort).hasSizeGreaterThan(1);
      for (int port : kafkaPorts(serve)) {
        assertThat(kafkaAnswers(OTHER, port)).as("port %d", port).isFalse();
      }
    }
  }

  @Test
  void aSharedServerLetsOthersIn() throws Exception {
    try (Echogram serve = serve(folder, "--shared")) {
      assertThat(status(OTHER, url(serve) + "/api/v1/runs")).isEqualTo("200");
      assertThat(serve.err()).contains("Other users of this machine can");
      assertThat(kafkaPorts(serve)).contains(kafkaPort).hasSizeGreaterThan(1);
      for (int port : kafkaPorts(serve)) {
        assertThat(kafkaAnswers(OTHER, port)).as("port %d", port).isTrue();
      }
    }
  }

  @Test
  void aServerThatCannotKeepItsTokenIsStillTheOwners() throws Exception {
    try (Echogram serve = serve(Files.createFile(folder.resolve("no-folder")))) {
      assertThat(status(OWNER, url(serve) + "/api/v1/runs")).isEqualTo("200");
      assertThat(status(OTHER, url(serve) + "/api/v1/runs")).isEqualTo("401");
    }
  }

  private Echogram serve(Path state, Object... more) {
    return Echogram.startWith(
        Map.of("XDG_STATE_HOME", state.toString(), "ECHOGRAM_TOKEN", ""),
        folder,
        Stream.concat(Stream.of("serve", "--port", 0, "--kafka-port", kafkaPort), Stream.of(more))
            .toArray());
  }

  private static String url(Echogram serve) {
    return serve.awaitOutput("http://\\S+(?= )");
  }

  /** Every port at which the process listens, except the API's. */
  private static List<Integer> kafkaPorts(Echogram serve) throws Exception {
    int api = URI.create(url(serve)).getPort();
    return Pattern.compile(":(\\d+) .*pid=" + serve.process().pid() + ",")
        .matcher(run(OWNER, "ss", "-ltnp"))
        .results()
        .map(match -> Integer.valueOf(match.group(1)))
        .filter(port -> port != api)
        .toList();
  }

  private static boolean kafkaAnswers(List<String> user, int port) throws Exception {
    return run(user, "bash", "-c", ASK_KAFKA, Integer.toString(port)).equals("4");
  }

  private static String status(List<String> user, String... request) throws Exception {
    Stream<String> curl =
        Stream.of("curl", "-q", "-sS", "--noproxy", "*", "-o", "/dev/null", "-w", "%{http_code}");
    return run(user, Stream.concat(curl, Stream.of(request)).toArray(String[]::new));
  }

  private static String run(List<String> user, String... command) throws Exception {
    return Fixtures.run(
            Path.of("/"), Stream.concat(user.stream(), Stream.of(command)).toArray(String[]::new))
        .strip();
  }
}
