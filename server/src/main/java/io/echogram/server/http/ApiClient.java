package io.echogram.server.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import io.echogram.processor.store.UnavailableException;
import io.echogram.schemas.BadInputException;
import io.echogram.server.Json;
import io.echogram.server.table.Row;
import java.io.IOException;
import java.io.InputStream;
import java.net.HttpURLConnection;
import java.net.URI;
import java.net.URLEncoder;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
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
    return json("POST", path(run) + "/finish");
  }

  /** Gives the run's summary with the labels changed. */
  public JsonNode label(String run, Map<String, String> changes) {
    return json("POST", path(run) + "/labels?" + query(changes));
  }

  public void delete(String run) {
    ask("DELETE", path(run), (answer, body) -> run);
  }

  /** The summaries of the runs that have some labels. */
  public JsonNode runs(Map<String, String> labels) {
    return json("GET", ApiRoute.RUNS + "?" + query(labels));
  }

  /**
   * @param growth whether to give the functions and waits, in place of the runs
   */
  public List<Row> sweep(Map<String, String> options, Map<String, String> labels, boolean growth) {
    List<Row> rows = new ArrayList<>();
    for (JsonNode row :
        json(
            "GET",
            ApiRoute.SWEEP
                + (growth ? "/growth" : "")
                + options.entrySet().stream()
                    .map(
                        option ->
                            option.getKey() + "=" + URLEncoder.encode(option.getValue(), UTF_8))
                    .collect(Collectors.joining("&", "?", labels.isEmpty() ? "" : "&"))
                + query(labels))) {
      Map<String, @Nullable Object> values = new LinkedHashMap<>();
      row.properties().forEach(field -> values.put(field.getKey(), value(field.getValue())));
      rows.add(new Row(values));
    }
    return rows;
  }

  private static @Nullable Object value(JsonNode node) {
    if (node.isIntegralNumber()) {
      return node.longValue();
    }
    return node.isNumber() ? Double.valueOf(node.doubleValue()) : node.textValue();
  }

  private JsonNode json(String method, String path) {
    return ask(method, path, (answer, body) -> Json.MAPPER.readTree(body));
  }

  private static String path(String run) {
    return ApiRoute.RUNS + "/" + URLEncoder.encode(run, UTF_8).replace("+", "%20");
  }

  private static String query(Map<String, String> labels) {
    return labels.entrySet().stream()
        .map(label -> "label=" + URLEncoder.encode(label.getKey() + "=" + label.getValue(), UTF_8))
        .collect(Collectors.joining("&"));
  }

  <T> T ask(String method, String path, Reading<T> reading) {
    try {
      HttpURLConnection connection =
          (HttpURLConnection) URI.create(server + path).toURL().openConnection();
      connection.setRequestMethod(method);
      connection.setConnectTimeout(3000);
      connection.setReadTimeout(
          path.startsWith(ApiRoute.SWEEP) ? 0 : method.equals("GET") ? 30_000 : 90_000);
      connection.setInstanceFollowRedirects(false);
      if (token != null) {
        connection.setRequestProperty("Authorization", token.authorization());
      }
      if (connection.getResponseCode() / 100 != 2) {
        String why = server + " answered " + refusal(connection);
        throw (connection.getResponseCode() == 404 || connection.getResponseCode() == 400)
                && path.startsWith("/api/")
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
        return "401: it needs its token, in ECHOGRAM_TOKEN or --token-file."
            + " Without one, another user's server must have --shared";
      }
      return body != null && Problems.MEDIA_TYPE.equals(connection.getContentType())
          ? status + ": " + Json.MAPPER.readTree(body).path("detail").asText()
          : status + " " + connection.getResponseMessage();
    }
  }
}
