package io.echogram.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.io.StringReader;
import java.nio.file.Path;
import java.util.Properties;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import picocli.CommandLine;

/** What can be known of docker-compose.yml without an engine to run it. */
class ComposeTest {
  private static final String TOKEN = "0123abcd";

  private Compose compose;
  private JsonNode services;

  @BeforeEach
  void composeAcceptsTheFile() throws IOException, InterruptedException {
    compose = Compose.withToken(TOKEN);
    services = compose.services();
  }

  @Test
  void everyServiceIsPublishedOnLoopbackOnlyAndMountsFilesThatExist() {
    assertThat(services.fieldNames())
        .toIterable()
        .containsExactlyInAnyOrder(
            "kafka", "schema-registry", "processor", "prometheus", "grafana");
    for (JsonNode service : services) {
      assertThat(service.path("ports"))
          .allMatch(port -> port.path("host_ip").asText().equals("127.0.0.1"));
      for (JsonNode volume : service.path("volumes")) {
        if (volume.get("type").asText().equals("bind")) {
          assertThat(Path.of(volume.get("source").asText())).exists();
        }
      }
    }
  }

  @Test
  void withoutATokenTheStackDoesNotStart() {
    assertThatThrownBy(() -> Compose.withToken("")).hasMessageContaining("docs/docker.md");
  }

  @Test
  void whateverShowsRunsNeedsTheToken() throws IOException {
    assertThat(services.at("/processor/environment/ECHOGRAM_TOKEN").asText()).isEqualTo(TOKEN);
    assertThat(compose.words("processor", "command")).doesNotContain("--no-auth");
    assertThat(broker().getProperty("listeners")).contains("CONTROLLER://localhost:");
    assertThat(broker().getProperty("listener.security.protocol.map").split(","))
        .filteredOn(listener -> !listener.endsWith(":SASL_PLAINTEXT"))
        .containsExactly("CONTROLLER:PLAINTEXT");
    JsonNode grafana = services.at("/grafana/environment");
    assertThat(grafana.path("GF_SECURITY_ADMIN_PASSWORD").asText()).isEqualTo(TOKEN);
    assertThat(grafana.has("GF_AUTH_ANONYMOUS_ENABLED")).isFalse();
    assertThat(compose.words("prometheus", "command"))
        .contains("--web.listen-address=127.0.0.1:9090");
    assertThat(compose.file("prometheus", "/etc/prometheus/echogram-token")).isEqualTo(TOKEN);
  }

  @Test
  void serveAcceptsTheProcessorsCommandWhichNamesTheOtherServices() throws IOException {
    String[] command = compose.words("processor", "command").toArray(String[]::new);

    CommandLine.ParseResult serve =
        new CommandLine(CommandLine.Model.CommandSpec.create())
            .addSubcommand(new ServeCommand())
            .parseArgs(command)
            .subcommand();

    assertThat(broker().getProperty("advertised.listeners").split(","))
        .contains(
            "DOCKER://" + serve.matchedOptionValue("--bootstrap-servers", ""),
            "HOST://127.0.0.1:" + services.at("/kafka/ports/0/published").asText());
    assertThat(serve.matchedOption("--schema-registry").stringValues())
        .containsExactly(
            "http://schema-registry:" + services.at("/schema-registry/ports/0/target").asText());
  }

  private Properties broker() throws IOException {
    Properties settings = new Properties();
    settings.load(
        new StringReader(compose.file("kafka", compose.words("kafka", "command").get(0))));
    return settings;
  }
}
