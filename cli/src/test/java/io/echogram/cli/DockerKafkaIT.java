package io.echogram.cli;

import com.github.dockerjava.api.model.PortBinding;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.condition.EnabledIf;
import org.junit.jupiter.api.io.TempDir;
import org.testcontainers.kafka.KafkaContainer;

@EnabledIf(
    value = "hasLocalEngine",
    disabledReason = "needs a Docker engine: /var/run/docker.sock, or a unix:// DOCKER_HOST")
class DockerKafkaIT extends KafkaContract {
  private static final String IMAGE = "apache/kafka:4.1.1";

  private static KafkaContainer kafka;
  private static Echogram server;
  private static Api api;

  /** Asking Testcontainers would take seconds to fail. */
  static boolean hasLocalEngine() {
    String host = System.getenv().getOrDefault("DOCKER_HOST", "unix:///var/run/docker.sock");
    return host.startsWith("unix://") && Files.exists(Path.of(host.substring("unix://".length())));
  }

  @BeforeAll
  static void start(@TempDir Path folder) {
    kafka =
        new KafkaContainer(IMAGE)
            .withCreateContainerCmdModifier(
                create ->
                    create.getHostConfig().withPortBindings(PortBinding.parse("127.0.0.1::9092")));
    kafka.start();
    server =
        Echogram.start(
            folder, "serve", "--port=0", "--bootstrap-servers=" + kafka.getBootstrapServers());
    api = server.awaitApi();
  }

  @AfterAll
  static void stop() {
    if (server != null) {
      server.close();
    }
    kafka.stop();
  }

  @Override
  Api api() {
    return api;
  }

  @Override
  String bootstrapServers() {
    return kafka.getBootstrapServers();
  }
}
