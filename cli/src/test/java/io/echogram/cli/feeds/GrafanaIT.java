package io.echogram.cli.feeds;

import static io.echogram.testsupport.Fixtures.sample;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import io.echogram.cli.Api;
import io.echogram.testsupport.Fixtures;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Asks what the dashboard would ask, in Grafana's place. */
class GrafanaIT {
  private static final Path PROVISIONING = Fixtures.ROOT.resolve("docker/grafana");
  private static final String RUN = "a run/with ?odd #signs";

  private static JsonNode dashboard;
  private static OwnServer server;

  @BeforeAll
  static void start(@TempDir Path folder) throws IOException {
    dashboard =
        new ObjectMapper().readTree(PROVISIONING.resolve("dashboards/echogram.json").toFile());
    server = OwnServer.ready("grafana", folder);
    server.leaveRunning("live", sample("halo.trace"));
    server.load(RUN, sample("mixed.trace"));
  }

  @AfterAll
  static void stop() {
    server.close();
  }

  @Test
  void everyDataSourceInUseIsProvisioned() throws IOException {
    JsonNode provisioned =
        new YAMLMapper().readTree(PROVISIONING.resolve("datasources/echogram.yml").toFile());

    assertThat(dashboard.findValues("datasource").stream().map(GrafanaIT::source).distinct())
        .containsExactlyInAnyOrderElementsOf(
            provisioned.get("datasources").valueStream().map(GrafanaIT::source).toList());
  }

  @Test
  void everyInfinityQueryGetsRowsWithItsColumns() {
    List<JsonNode> queries = dashboard.findParents("root_selector");
    assertThat(queries).isNotEmpty();
    for (JsonNode query : queries) {
      String url = query.get("url").asText();
      JsonNode answer =
          server.api().json(url.replace("/api/v1/runs/${run:percentencode}", Api.run(RUN)));
      String root = query.get("root_selector").asText();
      // The variable's JSONata gives the answer itself, unless that has no row.
      JsonNode rows = root.isEmpty() || root.endsWith(": $") ? answer : answer.path(root);

      assertThat(rows).as(url).isNotEmpty();
      for (JsonNode column : query.get("columns")) {
        String name = column.get("selector").asText();
        assertThat(rows.valueStream().map(row -> row.path(name)).filter(value -> !value.isNull()))
            .as("%s of %s", name, url)
            .isNotEmpty()
            .allMatch(
                column.get("type").asText().equals("number")
                    ? JsonNode::isNumber
                    : JsonNode::isTextual);
      }
    }
  }

  @Test
  void everyPrometheusQueryGetsSeriesWithTheLabelsOfItsLegend(@TempDir Path folder)
      throws IOException {
    List<JsonNode> queries = dashboard.findParents("expr");
    assertThat(queries).isNotEmpty();
    try (Prometheus prometheus = Prometheus.scraping(server.api(), folder)) {
      for (JsonNode query : queries) {
        String expression = query.get("expr").asText().replace("$__rate_interval", "1m");
        List<String> legend =
            Pattern.compile("\\{\\{(\\w+)}}")
                .matcher(query.get("legendFormat").asText())
                .results()
                .map(label -> label.group(1))
                .toList();

        // A stand-in for no result would hide a misspelt name.
        JsonNode first = prometheus.await(expression.replace(" or vector(0)", "")).get(0);

        assertThat(first.get("metric").propertyStream().map(Map.Entry::getKey))
            .as(expression)
            .containsExactlyInAnyOrderElementsOf(legend);
      }
    }
  }

  private static String source(JsonNode source) {
    return source.get("type").asText() + " " + source.get("uid").asText();
  }
}
