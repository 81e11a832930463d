package io.echogram.cli.feeds;

import static io.echogram.testsupport.Fixtures.sample;
import static org.assertj.core.api.Assertions.assertThat;

import io.echogram.cli.Api;
import io.echogram.cli.Echogram;
import io.echogram.cli.SharedServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.http.HttpResponse;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The option --schema-registry. */
class OutsideRegistryIT {
  @TempDir Path folder;

  private final String kafka = "--bootstrap-servers=" + SharedServer.get().kafka();

  @Test
  void everyTopicCarriesThatRegistrysIdsAndTheBuiltInOneSaysSo() throws IOException {
    try (MockRegistry registry = new MockRegistry()) {
      String option = "--schema-registry=" + registry.url();
      String prefix = "--topic-prefix=outside";
      try (Echogram server =
          Echogram.start(folder, "serve", "--port=0", "--partitions=1", kafka, prefix, option)) {
        Api api = server.awaitApi();
        Echogram.run(
            0, folder, "ingest", sample("late_sender.trace"), "--wait", kafka, prefix, option);

        assertThat(api.json(Api.run("late_sender")).get("messages").asInt()).isEqualTo(3);
        for (String topic : List.of("events", "messages", "windows", "runs")) {
          assertThat(schemaIds("outside." + topic))
              .containsOnly(registry.idsBySubject().get("outside." + topic + "-value"));
        }
        HttpResponse<String> builtIn = api.send("GET", "/registry/schemas/ids/3");
        assertThat(builtIn.statusCode()).isEqualTo(410);
        assertThat(builtIn.body()).contains("--schema-registry").doesNotContain("LinkWindow");

        Echogram forgetful =
            Echogram.run(2, folder, "ingest", sample("mixed.trace"), "--wait", kafka, prefix);
        assertThat(forgetful.err()).contains("could not read the run 'mixed'", "--schema-registry");
      }
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"ingest", "serve"})
  void anUnreachableRegistryGetsOneLineWithoutItsPassword(String command) throws IOException {
    // Bound but not listening, so that the port refuses and nothing else can take it.
    try (Socket closed = new Socket()) {
      closed.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
      String address = "127.0.0.1:" + closed.getLocalPort();

      Echogram failed =
          Echogram.run(
              3,
              folder,
              command,
              sample("otf2/halo"),
              command.equals("serve") ? "--port=0" : "--wait",
              kafka,
              "--topic-prefix=unreachable",
              "--schema-registry=http://user:secret@" + address);

      assertThat(failed.err().lines())
          .singleElement()
          .asString()
          .contains("cannot reach the schema registry at http://" + address)
          .doesNotContain("secret", "java.");
    }
  }

  private static List<Integer> schemaIds(String topic) {
    List<Integer> ids = new ArrayList<>();
    try (KafkaConsumer<byte[], byte[]> consumer =
        new KafkaConsumer<>(
            SharedServer.get().cluster().config(Map.of("auto.offset.reset", "earliest")),
            new ByteArrayDeserializer(),
            new ByteArrayDeserializer())) {
      consumer.assign(List.of(new TopicPartition(topic, 0)));
      Echogram.await(
          "a record on " + topic,
          () -> {
            consumer
                .poll(Duration.ofMillis(200))
                .forEach(record -> ids.add(ByteBuffer.wrap(record.value()).getInt(1)));
            return !ids.isEmpty();
          });
    }
    return ids;
  }
}
