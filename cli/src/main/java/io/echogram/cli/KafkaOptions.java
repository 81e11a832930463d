package io.echogram.cli;

import io.echogram.schemas.BadInputException;
import io.echogram.schemas.wire.BuiltInRegistry;
import io.echogram.schemas.wire.Cluster;
import io.echogram.schemas.wire.RemoteRegistry;
import io.echogram.schemas.wire.Topics;
import java.io.IOException;
import java.io.StringReader;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Properties;
import java.util.stream.Stream;
import org.apache.kafka.common.config.SaslConfigs;
import org.apache.kafka.common.config.types.Password;
import org.apache.kafka.common.security.JaasContext;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options of every command that talks to Kafka. */
final class KafkaOptions {
  @Option(
      names = "--bootstrap-servers",
      paramLabel = "HOSTS",
      description =
          "An existing Kafka cluster. Without it, ingest uses localhost:9092, and the others start a broker.")
  @Nullable String bootstrapServers;

  @Option(
      names = "--kafka-config",
      paramLabel = "FILE",
      description = "Properties for every Kafka client, such as those of TLS and SASL.")
  private @Nullable Path configFile;

  @Option(
      names = "--schema-registry",
      paramLabel = "URL",
      description = "A Confluent-compatible registry, in place of the built-in one.")
  private @Nullable URI registry;

  @Option(
      names = "--topic-prefix",
      paramLabel = "PREFIX",
      description = "Begins every topic's name (default: echogram).")
  private String prefix = Topics.DEFAULT_PREFIX;

  Cluster cluster(String servers) {
    return new Cluster(
        servers,
        settings(servers),
        new Topics(prefix),
        registry == null
            ? new BuiltInRegistry()
            : new RemoteRegistry(Urls.checked("--schema-registry", registry)));
  }

  /** The user's own come on top of those of the user's private broker, if that is the cluster. */
  private Map<String, String> settings(String servers) {
    Map<String, String> settings = new HashMap<>();
    Stream.concat(
            Keyring.find(servers, Keyring::properties).stream(), Stream.ofNullable(configFile))
        .forEach(
            file -> {
              Properties properties = new Properties();
              try {
                properties.load(new StringReader(Files.readString(file).replace("\uFEFF", "")));
              } catch (IOException | IllegalArgumentException e) {
                throw new BadInputException(
                    "cannot read " + file + " as properties: " + e.getClass().getSimpleName(), e);
              }
              properties
                  .stringPropertyNames()
                  .forEach(name -> settings.put(name, properties.getProperty(name).strip()));
            });
    settings.forEach(
        (name, value) -> {
          if (name.endsWith(SaslConfigs.SASL_JAAS_CONFIG)) {
            checkLogin(name, value);
          }
        });
    return settings;
  }

  /** Kafka's own complaint quotes the word that it stumbled on, which is often the password. */
  private void checkLogin(String name, String value) {
    try {
      JaasContext.loadClientContext(Map.of(SaslConfigs.SASL_JAAS_CONFIG, new Password(value)));
    } catch (RuntimeException e) {
      throw new BadInputException(
          configFile
              + ": "
              + name
              + " needs the form: MODULE required username=\"NAME\" password=\"SECRET\";");
    }
  }
}
