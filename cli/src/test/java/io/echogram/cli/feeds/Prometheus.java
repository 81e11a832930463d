package io.echogram.cli.feeds;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.echogram.cli.Api;
import io.echogram.cli.Echogram;
import io.echogram.cli.broker.Ports;
import io.echogram.testsupport.Fixtures;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.URLEncoder;
import java.nio.file.Files;
import java.nio.file.Path;

/** A real Prometheus, with the configuration of Compose turned to one server and made faster. */
record Prometheus(Process process, Api api) implements AutoCloseable {
  static final String TOKEN = "scrape-me";

  static Prometheus scraping(Api server, Path folder) throws IOException {
    Fixtures.requireTool("prometheus");
    Path config =
        Files.writeString(
            folder.resolve("prometheus.yml"),
            Files.readString(Fixtures.ROOT.resolve("docker/prometheus.yml"))
                .replace("processor:8080", URI.create(server.url()).getAuthority())
                .replace("scrape_interval: 5s", "scrape_interval: 3s"));
    Files.copy(Fixtures.ROOT.resolve("docker/alerts.yml"), folder.resolve("alerts.yml"));
    Files.writeString(folder.resolve("echogram-token"), TOKEN);
    String address = "127.0.0.1:" + Ports.free();
    Process process =
        new ProcessBuilder(
                "prometheus",
                "--config.file=" + config,
                "--storage.tsdb.path=" + folder.resolve("series"),
                "--web.listen-address=" + address)
            .redirectErrorStream(true)
            .redirectOutput(folder.resolve("prometheus.log").toFile())
            .start();
    return new Prometheus(process, new Api("http://" + address));
  }

  /** Waits until a query has a result, and gives it. */
  JsonNode await(String query) {
    Echogram.await("a result of " + query, () -> isReady() && !query(query).isEmpty());
    return query(query);
  }

  @Override
  public void close() {
    process.destroyForcibly().onExit().join();
  }

  private JsonNode query(String query) {
    return api.json("/api/v1/query?query=" + URLEncoder.encode(query, UTF_8)).at("/data/result");
  }

  private boolean isReady() {
    assertThat(process.isAlive()).as("Prometheus is alive").isTrue();
    try {
      return api.send("GET", "/-/ready").statusCode() == 200;
    } catch (UncheckedIOException e) {
      return false;
    }
  }
}
