package io.echogram.cli.faults;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.echogram.cli.Api;
import io.echogram.cli.Echogram;
import io.echogram.cli.broker.Ports;
import io.echogram.server.Json;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Predicate;

/** An {@code echogram serve} that can be started again, and a client that waits out its 503s. */
final class Instance implements AutoCloseable {
  static final String TOKEN = "open-sesame-4711";

  private final Path folder;
  private final List<Object> arguments = new ArrayList<>();
  private final Api api;
  private Echogram process;

  /** Starts it, without waiting. */
  Instance(Path folder, Object... options) {
    int port = Ports.free();
    this.folder = folder;
    arguments.addAll(List.of("serve", "--port", port));
    arguments.addAll(List.of(options));
    api = new Api("http://127.0.0.1:" + port);
    process = launch(folder, arguments.toArray());
  }

  /** A killed JVM leaves its temporary files, so they go to the test's folder. */
  static Echogram launch(Path folder, Object... arguments) {
    return Echogram.startWith(
        Map.of("ECHOGRAM_TOKEN", TOKEN, "ECHOGRAM_JAVA_OPTS", "-Djava.io.tmpdir=" + folder),
        folder,
        arguments);
  }

  static Echogram succeed(Echogram command) {
    assertThat(command.awaitExit()).as("exit status, after: %s", command.err()).isZero();
    return command;
  }

  void start(Object... more) {
    List<Object> all = new ArrayList<>(arguments);
    all.addAll(List.of(more));
    process = launch(folder, all.toArray());
  }

  void stop() {
    process.process().destroy();
    process.awaitExit();
  }

  Echogram process() {
    return process;
  }

  Api api() {
    return api;
  }

  HttpResponse<String> send(String method, String path) {
    return api.send(method, path, "Authorization", "Bearer " + TOKEN);
  }

  /** Asks until there is an answer other than 503 that is good enough. */
  HttpResponse<String> await(String path, Predicate<HttpResponse<String>> enough) {
    return awaitAny(path, answer -> answer.statusCode() != 503 && enough.test(answer));
  }

  /** Asks until there is a 503 with these words, and gives its body. */
  String awaitRefusal(String path, String words) {
    return awaitAny(path, answer -> answer.statusCode() == 503 && answer.body().contains(words))
        .body();
  }

  private HttpResponse<String> awaitAny(String path, Predicate<HttpResponse<String>> enough) {
    AtomicReference<HttpResponse<String>> last = new AtomicReference<>();
    Echogram.await(
        () -> path + ", last answered " + bodyOf(last.get()) + "; the server said: " + lastWords(),
        () -> {
          if (!process.process().isAlive()) {
            throw new AssertionError("the server has stopped: " + lastWords());
          }
          try {
            last.set(send("GET", path));
          } catch (UncheckedIOException notListeningYet) {
            return false;
          }
          assertThat(last.get().statusCode()).as(last.get().body()).isIn(200, 404, 503);
          return enough.test(last.get());
        });
    return last.get();
  }

  Instance awaitReady() {
    await("/health", answer -> answer.statusCode() == 200);
    return this;
  }

  JsonNode awaitEnd(String run) {
    return awaitSummary(run, Instance::hasEnded);
  }

  /** Waits until a run has gained messages, or has ended. */
  void awaitProgress(String run) {
    awaitMore("messages", run, () -> {});
  }

  /** The same for any count of the summary. */
  void awaitMore(String count, String run, Runnable meanwhile) {
    long before = awaitSummary(run, summary -> true).path(count).asLong();
    awaitSummary(
        run,
        now -> {
          meanwhile.run();
          return now.path(count).asLong() > before || hasEnded(now);
        });
  }

  String table(String run, String name) {
    return await(Api.run(run) + "/" + name + "?format=csv&limit=100000000", any -> true).body();
  }

  @Override
  public void close() {
    process.close();
  }

  private JsonNode awaitSummary(String run, Predicate<JsonNode> enough) {
    return json(
        await(Api.run(run), answer -> answer.statusCode() == 200 && enough.test(json(answer))));
  }

  private String lastWords() {
    String said = process.err();
    return said.substring(Math.max(0, said.length() - 3000));
  }

  private static String bodyOf(HttpResponse<String> answer) {
    return answer == null ? "never" : answer.statusCode() + " " + answer.body();
  }

  private static boolean hasEnded(JsonNode summary) {
    return !summary.path("status").asText().equals("running");
  }

  private static JsonNode json(HttpResponse<String> answer) {
    try {
      return Json.MAPPER.readTree(answer.body());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
