package io.echogram.server.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import io.echogram.processor.store.UnavailableException;
import io.echogram.schemas.BadInputException;
import io.echogram.server.Json;
import java.io.IOException;
import java.io.InputStream;
import java.net.HttpURLConnection;
import java.net.URI;
import java.net.URLEncoder;
import org.jspecify.annotations.Nullable;

/** Asks a server over HTTP. Anything short of a whole, good answer is a failure. */
public final class ApiClient {
  /** Takes a good answer. */
  interface Reading<T> {
    T from(HttpURLConnection answer, InputStream body) throws IOException;
  }

  private final String server;
  private final @Nullable Token token;

  public ApiClient(URI server, @Nullable Token token) {
    this.server = server.toString().replaceAll("/+$", "");
    this.token = token;
  }

  /** Ends a run without the sources that have not ended, and gives its summary. */
  public JsonNode finish(String run) {
    return ask(
        "POST",
        ApiRoute.RUNS + "/" + URLEncoder.encode(run, UTF_8).replace("+", "%20") + "/finish",
        (answer, body) -> Json.MAPPER.readTree(body));
  }

  <T> T ask(String method, String path, Reading<T> reading) {
    try {
      HttpURLConnection connection =
          (HttpURLConnection) URI.create(server + path).toURL().openConnection();
      connection.setRequestMethod(method);
      connection.setConnectTimeout(3000);
      connection.setReadTimeout(method.equals("GET") ? 30_000 : 90_000);
      connection.setInstanceFollowRedirects(false);
      if (token != null) {
        connection.setRequestProperty("Authorization", token.authorization());
      }
      if (connection.getResponseCode() / 100 != 2) {
        String why = server + " answered " + refusal(connection);
        throw connection.getResponseCode() == 404 && path.startsWith(ApiRoute.RUNS)
            ? new BadInputException(why)
            : new UnavailableException(why);
      }
      try (InputStream body = connection.getInputStream()) {
        return reading.from(connection, body);
      }
    } catch (IOException e) {
      throw new UnavailableException("no whole answer from " + server + ": " + e);
    }
  }

  @Override
  public String toString() {
    return server;
  }

  private static String refusal(HttpURLConnection connection) throws IOException {
    int status = connection.getResponseCode();
    try (InputStream body = connection.getErrorStream()) {
      if (status == 401) {
        return "401: it needs its token, in ECHOGRAM_TOKEN or --token-file";
      }
      return body != null && Problems.MEDIA_TYPE.equals(connection.getContentType())
          ? status + ": " + Json.MAPPER.readTree(body).path("detail").asText()
          : status + " " + connection.getResponseMessage();
    }
  }
}
