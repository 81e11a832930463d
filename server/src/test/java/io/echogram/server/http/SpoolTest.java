package io.echogram.server.http;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;

import io.echogram.processor.store.UnavailableException;
import io.javalin.Javalin;
import java.io.IOException;
import java.io.InputStream;
import java.net.HttpURLConnection;
import java.net.InetAddress;
import java.net.Socket;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import java.util.zip.GZIPInputStream;
import org.eclipse.jetty.util.thread.QueuedThreadPool;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

class SpoolTest {
  private static final int THREADS = 12;

  /** More than the buffers of a connection hold. */
  private static final byte[] LARGE = new byte[12 << 20];

  private static Javalin server;

  @BeforeAll
  static void start() {
    Spool spool = new Spool(1);
    Spool.Body failing =
        out -> {
          out.write(LARGE);
          throw new UnavailableException("a partition left");
        };
    server =
        Javalin.create(
                config -> {
                  QueuedThreadPool threads = new QueuedThreadPool(THREADS);
                  threads.setStopTimeout(0);
                  config.jetty.threadPool = threads;
                  Problems.install(config.routes);
                  config.routes.get(
                      "/large", ctx -> spool.answer(ctx, "text/csv", out -> out.write(LARGE)));
                  config.routes.get(
                      "/growing/{times}",
                      ctx ->
                          spool.answer(
                              ctx,
                              "text/csv",
                              out -> {
                                out.foresee(
                                    times -> Double.parseDouble(ctx.pathParam("times")) > times);
                                for (int part = 0; part < 3; part++) {
                                  out.write(LARGE);
                                }
                              }));
                  config.routes.get("/failing", ctx -> spool.answer(ctx, "text/csv", failing));
                })
            .start("127.0.0.1", 0);
  }

  @AfterAll
  static void stop() {
    server.stop();
  }

  @Test
  void moreStalledClientsThanThreadsHoldNobodyUp() throws IOException {
    List<Socket> stalled = new ArrayList<>();
    try {
      for (int client = 0; client < THREADS + 2; client++) {
        Socket socket = new Socket(InetAddress.getLoopbackAddress(), server.port());
        stalled.add(socket);
        socket.getOutputStream().write("GET /large HTTP/1.0\r\n\r\n".getBytes(US_ASCII));
        assertThat(socket.getInputStream().read()).isEqualTo('H');
      }
      try (InputStream body = get("/large").getInputStream()) {
        assertThat(body.readAllBytes().length).isEqualTo(LARGE.length);
      }
      // Had they held threads, the others would have had to wait until this one was dropped.
      assertThat(stalled.get(0).getInputStream().readAllBytes().length).isGreaterThan(LARGE.length);
    } finally {
      for (Socket socket : stalled) {
        socket.close();
      }
    }
  }

  @Test
  void aFailureHalfWayIsA503AndNotAShortTable() throws IOException {
    HttpURLConnection answer = get("/failing");
    assertThat(answer.getResponseCode()).isEqualTo(503);
    assertThat(answer.getHeaderField("Retry-After")).isEqualTo("1");
  }

  @Test
  void anAnswerIsRefusedAsSoonAsItsSizeCanBeForeseen() throws IOException {
    // 56.9 times 36 MiB are 2 GiB.
    assertThat(get("/growing/57").getResponseCode()).isEqualTo(400);
    try (InputStream body = get("/growing/56").getInputStream()) {
      assertThat(body.readAllBytes().length).isEqualTo(3 * LARGE.length);
    }
  }

  @Test
  void aClientThatTakesGzipGetsIt() throws IOException {
    HttpURLConnection answer = get("/large");
    answer.setRequestProperty("Accept-Encoding", "gzip, deflate");
    try (InputStream body = new GZIPInputStream(answer.getInputStream())) {
      assertThat(answer.getContentEncoding()).isEqualTo("gzip");
      assertThat(body.readAllBytes().length).isEqualTo(LARGE.length);
    }
  }

  private static HttpURLConnection get(String path) throws IOException {
    return (HttpURLConnection)
        URI.create("http://127.0.0.1:" + server.port() + path).toURL().openConnection();
  }
}
