package io.echogram.schemas.wire;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.Base64;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;
import org.apache.avro.Schema;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.errors.NetworkException;
import org.apache.kafka.common.errors.RetriableException;
import org.jspecify.annotations.Nullable;

/**
 * A Confluent-compatible registry. Its failures are {@link KafkaException}s: a record that cannot
 * be read just now must not be taken for a damaged one.
 */
public final class RemoteRegistry implements Registry {
  private static final Duration PATIENCE = Duration.ofSeconds(5);

  private static final long FIRST_PAUSE_MILLIS = 200;
  private static final long LAST_PAUSE_MILLIS = 2000;

  private final HttpClient client = HttpClient.newBuilder().connectTimeout(PATIENCE).build();
  private final ObjectMapper json = new ObjectMapper();
  private final String base;
  private final @Nullable String credentials;

  /** A user and password in the URL are sent as basic authentication, and never shown. */
  public RemoteRegistry(URI url) {
    String port = url.getPort() < 0 ? "" : ":" + url.getPort();
    base = url.getScheme() + "://" + url.getHost() + port + url.getRawPath().replaceAll("/+$", "");
    credentials = url.getUserInfo();
  }

  @Override
  public int register(String subject, Schema schema) {
    String body = json.createObjectNode().put("schema", schema.toString()).toString();
    return call(request("/subjects/" + subject + "/versions")
            .POST(HttpRequest.BodyPublishers.ofString(body)))
        .filter(answer -> answer.path("id").isInt())
        .orElseThrow(() -> new KafkaException(base + " is not a schema registry: it gave no id"))
        .path("id")
        .asInt();
  }

  @Override
  public Optional<Schema> lookUp(int id) {
    return call(request("/schemas/ids/" + id))
        .map(answer -> new Schema.Parser().parse(answer.path("schema").asText()));
  }

  private HttpRequest.Builder request(String path) {
    HttpRequest.Builder request =
        HttpRequest.newBuilder(URI.create(base + path))
            .version(HttpClient.Version.HTTP_1_1)
            .timeout(PATIENCE)
            .header("Content-Type", "application/vnd.schemaregistry.v1+json");
    if (credentials != null) {
      request.header(
          "Authorization",
          "Basic " + Base64.getEncoder().encodeToString(credentials.getBytes(UTF_8)));
    }
    return request;
  }

  /** A registry that is restarting or overloaded is asked again. */
  private Optional<JsonNode> call(HttpRequest.Builder request) {
    for (long pause = FIRST_PAUSE_MILLIS; ; pause *= 2) {
      try {
        return callOnce(request);
      } catch (RetriableException e) {
        if (pause > LAST_PAUSE_MILLIS) {
          throw e;
        }
        LockSupport.parkNanos(Duration.ofMillis(pause).toNanos());
      }
    }
  }

  private Optional<JsonNode> callOnce(HttpRequest.Builder request) {
    try {
      HttpResponse<String> answer =
          client.send(request.build(), HttpResponse.BodyHandlers.ofString());
      int status = answer.statusCode();
      if (status == 404) {
        return Optional.empty();
      }
      if (status != 200) {
        String why =
            "the schema registry at " + base + " answered " + status + ": " + answer.body();
        throw status >= 500 || status == 408 || status == 429
            ? new NetworkException(why)
            : new KafkaException(why);
      }
      return Optional.of(json.readTree(answer.body()));
    } catch (JsonProcessingException e) {
      throw new KafkaException(base + " is not a schema registry: its answer is not JSON");
    } catch (IOException e) {
      // The client gives no message for a refused connection or an unknown host.
      String cause = e.getMessage() == null ? "no connection" : e.getMessage();
      throw new NetworkException(
          "cannot reach the schema registry at "
              + base
              + " ("
              + cause
              + "): check --schema-registry");
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new KafkaException("interrupted while asking the schema registry", e);
    }
  }
}
