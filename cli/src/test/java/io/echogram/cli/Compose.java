package io.echogram.cli;

import static io.echogram.testsupport.Fixtures.ROOT;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.echogram.testsupport.Fixtures;
import java.io.IOException;
import java.util.List;

/** docker-compose.yml as Compose reads it. */
public record Compose(JsonNode model) {
  public static Compose withToken(String token) throws IOException, InterruptedException {
    Fixtures.requireTool("docker-compose");
    return new Compose(
        new ObjectMapper()
            .readTree(
                Fixtures.run(
                    ROOT,
                    "env",
                    "ECHOGRAM_TOKEN=" + token,
                    "docker-compose",
                    "config",
                    "--format",
                    "json")));
  }

  public JsonNode services() {
    return model.get("services");
  }

  /** A service's command or entrypoint. */
  public List<String> words(String service, String field) {
    return services().get(service).get(field).valueStream().map(JsonNode::asText).toList();
  }

  /** The text of a file that a service is given. */
  public String file(String service, String path) {
    return services()
        .get(service)
        .get("configs")
        .valueStream()
        .filter(config -> config.get("target").asText().equals(path))
        .map(config -> model.at("/configs/" + config.get("source").asText() + "/content").asText())
        .findFirst()
        .orElseThrow();
  }
}
