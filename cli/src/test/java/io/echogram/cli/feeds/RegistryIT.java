package io.echogram.cli.feeds;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.echogram.cli.Api;
import io.echogram.cli.SharedServer;
import io.echogram.schemas.avro.LinkWindow;
import io.echogram.schemas.avro.MessageBatch;
import io.echogram.schemas.wire.RemoteRegistry;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.Map;
import org.apache.avro.Schema;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The built-in registry. {@link NodeConsumerIT} has Confluent's own client use it. */
class RegistryIT {
  private static final String WINDOWS = "/subjects/echogram.windows-value";
  private static final ObjectMapper JSON = new ObjectMapper();

  private final Api registry = new Api(SharedServer.get().api().url() + "/registry");

  @Test
  void eachTopicHasItsSubjectAndEveryWayLeadsToTheSameSchema() {
    assertThat(registry.json("/subjects?deleted=false"))
        .extracting(JsonNode::asText)
        .containsExactly(
            "echogram.events-value",
            "echogram.input-value",
            "echogram.messages-value",
            "echogram.runs-value",
            "echogram.windows-value");
    assertThat(registry.text(WINDOWS + "/versions")).isEqualTo("[1]");

    JsonNode latest = registry.json(WINDOWS + "/versions/latest");
    assertThat(new Schema.Parser().parse(latest.get("schema").asText()))
        .isEqualTo(LinkWindow.getClassSchema());
    assertThat(registry.json(WINDOWS + "/versions/1?deleted=true")).isEqualTo(latest);
    String byId = "/schemas/ids/" + latest.get("id");
    assertThat(registry.json(byId + "?subject=x").get("schema")).isEqualTo(latest.get("schema"));
    assertThat(registry.json(byId + "/versions").findValuesAsText("subject"))
        .containsExactly("echogram.windows-value");
    assertThat(registry.text("/config/echogram.windows-value"))
        .isEqualTo(registry.text("/config"))
        .contains("compatibilityLevel");
  }

  @Test
  void aSchemaIsFoundHoweverItIsLaidOut() throws IOException, InterruptedException {
    assertThat(lookUp(JSON.readTree(LinkWindow.getClassSchema().toString()).toPrettyString()))
        .isEqualTo(registry.json(WINDOWS + "/versions/1"));
    assertThat(lookUp(MessageBatch.getClassSchema().toString()).get("error_code").asInt())
        .isEqualTo(40403);
    for (String broken : new String[] {"{", "\"Unknown\"", "{\"type\":\"record\"}", "[[]]", "7"}) {
      assertThat(lookUp(broken).path("error_code").asInt()).as(broken).isEqualTo(42201);
    }
  }

  @Test
  void onlyWhatIsThereCanBeRegistered() {
    RemoteRegistry client = new RemoteRegistry(URI.create(registry.url()));

    assertThat(client.register("echogram.windows-value", LinkWindow.getClassSchema()))
        .isEqualTo(registry.json(WINDOWS + "/versions/1").get("id").asInt());
    assertThatThrownBy(() -> client.register("mine-value", Schema.create(Schema.Type.INT)))
        .hasMessageContaining("read-only");
  }

  @ParameterizedTest
  @CsvSource({
    "GET, /subjects/other-value/versions, 40401",
    "GET, /config/other-value, 40401",
    "GET, /associations/resources/-/echogram.windows?resourceType=topic, 40401",
    "GET, /subjects/echogram.windows-value/versions/2, 40402",
    "GET, /schemas/ids/99, 40403",
    "GET, /schemas/ids/three, 40403",
    "POST, /subjects/echogram.windows-value, 42201",
    "DELETE, /subjects/echogram.windows-value, 42205",
    "PUT, /config, 42205"
  })
  void aRefusalHasConfluentsCode(String method, String path, int code) throws IOException {
    HttpResponse<String> answer = registry.send(method, path);

    assertThat(answer.statusCode()).isEqualTo(code / 100);
    assertThat(JSON.readTree(answer.body()).get("error_code").asInt()).isEqualTo(code);
  }

  private JsonNode lookUp(String schema) throws IOException, InterruptedException {
    HttpRequest request =
        HttpRequest.newBuilder(URI.create(registry.url() + WINDOWS + "?normalize=false"))
            .version(HttpClient.Version.HTTP_1_1)
            .header("Content-Type", "application/vnd.schemaregistry.v1+json")
            .POST(
                HttpRequest.BodyPublishers.ofString(
                    JSON.writeValueAsString(Map.of("schema", schema))))
            .build();
    return JSON.readTree(
        HttpClient.newHttpClient().send(request, HttpResponse.BodyHandlers.ofString()).body());
  }
}
