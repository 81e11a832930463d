package io.echogram.server.http;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;

import io.javalin.Javalin;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.net.URI;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AccessTest {
  private static Javalin server;

  @BeforeAll
  static void start() {
    Access access =
        new Access("127.0.0.1", 0, true, URI.create("https://lab.test"), new Token("s3cret", ""));
    server =
        Javalin.create(
                config -> {
                  config.routes.before(access::check);
                  Problems.install(config.routes);
                  config.routes.get("*", ctx -> ctx.result("let in"));
                })
            .start(access.host(), 0);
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
    String answer = ask(path, "Host: localhost", "Authorization: " + offered);
    assertThat(answer).startsWith("HTTP/1.1 " + status).doesNotContain("s3cre");
    assertThat(answer.contains("let in")).isEqualTo(status == 200);
    assertThat(answer.contains("WWW-Authenticate: Bearer")).isEqualTo(status == 401);
  }

  @ParameterizedTest
  @CsvSource({
    "localhost:9000, http://localhost:9000, 200",
    "127.0.0.1:8080, http://localhost:8080, 200",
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
    assertThat(ask("/", "Host: " + host, origin == null ? "Accept: */*" : "Origin: " + origin))
        .startsWith("HTTP/1.1 " + status);
  }

  /** Java's own clients do not let a caller set Host. */
  private static String ask(String path, String... headers) throws IOException {
    try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), server.port())) {
      String request = "GET " + path + " HTTP/1.0\r\n" + String.join("\r\n", headers) + "\r\n\r\n";
      socket.getOutputStream().write(request.getBytes(US_ASCII));
      return new String(socket.getInputStream().readAllBytes(), US_ASCII);
    }
  }
}
