package io.echogram.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;

/** A client of a server that a test has started. */
public record Api(String url) {
  private static final HttpClient CLIENT =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

  /** The path of a run. */
  public static String run(String name) {
    return "/api/v1/runs/" + URLEncoder.encode(name, UTF_8).replace("+", "%20");
  }

  /** Headers are names and values in turn. */
  public HttpResponse<String> send(String method, String path, String... headers) {
    return send(HttpResponse.BodyHandlers.ofString(), method, path, headers);
  }

  public <T> HttpResponse<T> send(
      HttpResponse.BodyHandler<T> body, String method, String path, String... headers) {
    HttpRequest.Builder request =
        HttpRequest.newBuilder(URI.create(url + path))
            .method(method, HttpRequest.BodyPublishers.noBody());
    try {
      return CLIENT.send((headers.length == 0 ? request : request.headers(headers)).build(), body);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } catch (InterruptedException e) {
      throw new IllegalStateException(e);
    }
  }

  /** The body of an answer that must be 200. */
  public String text(String path) {
    HttpResponse<String> answer = send("GET", path);
    assertThat(answer.statusCode()).as("%s: %s", path, answer.body()).isEqualTo(200);
    return answer.body();
  }

  public JsonNode json(String path) {
    try {
      return new ObjectMapper().readTree(text(path));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Waits until a run exists and is no longer running, and gives its summary. */
  public JsonNode awaitEnd(String run) {
    Echogram.await(
        "the end of " + run,
        () -> {
          HttpResponse<String> answer = send("GET", run(run));
          return answer.statusCode() == 200 && !answer.body().contains("\"status\":\"running\"");
        });
    return json(run(run));
  }
}
