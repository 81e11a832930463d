package io.echogram.server.http;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.javalin.Javalin;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse.BodyHandlers;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AccessTest {
  private static final Token TOKEN = new Token("s3cret", "");

  private static Javalin server;

  @BeforeAll
  static void start() {
    server = serve(true, TOKEN, null);
  }

  @AfterAll
  static void stop() {
    server.stop();
  }

  @ParameterizedTest
  @CsvSource({
    "/api/v1/runs, Bearer s3cret, 200",
    "/api/v1/runs, bearer s3cret, 200",
    "/api/v1/runs, Bearer s3cre, 401",
    "/api/v1/runs, Bearer s3cret2, 401",
    "/api/v1/runs, s3cret, 401",
    "/api/v1/runs, Bearer, 401",
    "/api/v1/runs/health, none, 401",
    "/dashboard/../metrics, none, 401",
    "/registry/subjects, none, 401",
    "/health, none, 200",
    "/, none, 200",
    "/dashboard/main.js, none, 200"
  })
  void allButHealthAndTheDashboardsFilesNeedTheToken(String path, String offered, int status)
      throws IOException {
    String answer = ask(server, path, "Host: localhost", "Authorization: " + offered);
    assertThat(answer).startsWith("HTTP/1.1 " + status).doesNotContain("s3cre");
    assertThat(answer.contains("let in")).isEqualTo(status == 200);
    assertThat(answer.contains("WWW-Authenticate: Bearer")).isEqualTo(status == 401);
  }

  @ParameterizedTest
  @CsvSource({
    "localhost:9000, http://localhost:9000, 200",
    "127.0.0.1:8080, http://127.0.0.2:8080, 403",
    "[::1]:8080, http://[::1]:8080, 200",
    "lab.test, https://lab.test, 200",
    "127.0.0.1:8080, https://lab.test, 200",
    "other.test:8080, , 403",
    "127.0.0.1.other.test, , 403",
    "localhost:8080, http://other.test:8080, 403",
    "localhost:8080, http://localhost:3000, 403",
    "localhost:8080, null, 403"
  })
  void onLoopbackAForeignHostOrOriginIsRefused(String host, String origin, int status)
      throws IOException {
    assertThat(
            ask(server, "/", "Host: " + host, origin == null ? "Accept: */*" : "Origin: " + origin))
        .startsWith("HTTP/1.1 " + status);
  }

  @ParameterizedTest
  @CsvSource({
    "localhost:8080, http://localhost:8080, 200",
    "192.0.2.7:8080, http://192.0.2.7:8080, 200",
    "lab.test, https://lab.test, 200",
    "other.test:8080, http://other.test:8080, 403",
    "192.0.2.7:8080, http://192.0.2.8:8080, 403"
  })
  void withoutATokenTheyAreRefusedOffLoopbackToo(String host, String origin, int status)
      throws IOException {
    Javalin open = serve(false, null, null);
    try {
      assertThat(ask(open, "/metrics", "Host: " + host, "Origin: " + origin))
          .startsWith("HTTP/1.1 " + status);
    } finally {
      open.stop();
    }
  }

  @Test
  void theOwnerIsLookedUpOnceForAConnection(@TempDir Path folder) throws Exception {
    assumeTrue(OwnUser.find().isPresent(), "needs /proc/net/tcp");
    Path tables = Files.createSymbolicLink(folder.resolve("net"), Path.of("/proc/net"));
    Javalin own =
        serve(true, TOKEN, new OwnUser(tables, Files.getAttribute(folder, "unix:uid").toString()));
    try {
      HttpClient client = HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
      HttpRequest request =
          HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + own.port() + "/metrics")).build();
      assertThat(client.send(request, BodyHandlers.ofString()).statusCode()).isEqualTo(200);

      Files.delete(tables);

      assertThat(client.send(request, BodyHandlers.ofString()).statusCode()).isEqualTo(200);
      assertThat(ask(own, "/metrics", "Host: localhost")).startsWith("HTTP/1.1 401");
      assertThat(ask(own, "/metrics", "Authorization: Bearer s3cret")).startsWith("HTTP/1.1 200");
    } finally {
      own.stop();
    }
  }

  /** It listens on loopback, whatever it is told. */
  private static Javalin serve(boolean loopback, Token token, OwnUser owner) {
    Access access =
        new Access("127.0.0.1", 0, loopback, URI.create("https://lab.test"), token, owner);
    return Javalin.create(
            config -> {
              config.routes.before(access::check);
              Problems.install(config.routes);
              config.routes.get("*", ctx -> ctx.result("let in"));
            })
        .start(access.host(), 0);
  }

  /** Java's own clients do not let a caller set Host. */
  private static String ask(Javalin server, String path, String... headers) throws IOException {
    try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), server.port())) {
      String request = "GET " + path + " HTTP/1.0\r\n" + String.join("\r\n", headers) + "\r\n\r\n";
      socket.getOutputStream().write(request.getBytes(US_ASCII));
      return new String(socket.getInputStream().readAllBytes(), US_ASCII);
    }
  }
}
