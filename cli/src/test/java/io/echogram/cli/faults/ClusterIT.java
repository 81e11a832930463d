package io.echogram.cli.faults;

import static org.assertj.core.api.Assertions.assertThat;

import io.echogram.cli.Api;
import io.echogram.cli.Echogram;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.ConsumerGroupDescription;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.CleanupMode;
import org.junit.jupiter.api.io.TempDir;

/** Instances with a token, on three brokers that want TLS and SASL. */
class ClusterIT {
  @TempDir(cleanup = CleanupMode.ON_SUCCESS)
  static Path folder;

  private static Brokers brokers;
  private static Workload workload;

  @BeforeAll
  static void startBrokers() throws Exception {
    workload = Workload.make(folder, 2, 1000);
    brokers = new Brokers(folder, 3, true);
  }

  @AfterAll
  static void stopBrokers() {
    brokers.close();
  }

  @Test
  void oneInstanceJoinsAndAnotherDiesWhileABrokerIsLost() throws Exception {
    try (Instance first = instance("first").awaitReady();
        Echogram before = Instance.succeed(ingest("before", "--wait"));
        Echogram during = ingest("during", "--speed=0.04")) {
      first.awaitProgress("during");
      try (Witness ofFirst = new Witness(first, "before", workload);
          Instance second = instance("second");
          Witness ofSecond = new Witness(second, "before", workload)) {
        second.awaitReady();
        awaitSharedPartitions();
        workload.assertWhole(second, "before");
        assertCommandsNeedTheTokenToo(first);

        brokers.kill(0);
        second.awaitProgress("during");
        first.process().kill();
        second.awaitProgress("during");
        during.kill();
        Instance.succeed(ingest("during", "--wait"));

        workload.assertWhole(second, "during");
        assertThat(Topic.publishedMessages(brokers.cluster(), "during"))
            .isEqualTo(workload.messages());
        for (Echogram each : List.of(first.process(), second.process(), before)) {
          assertThat(each.err()).contains("sasl.jaas.config");
          assertThat(each.out() + each.err())
              .doesNotContain(Instance.TOKEN, Brokers.PASSWORD, Brokers.STORE_PASSWORD);
        }
      }
    }
  }

  @Test
  void aWrongPasswordIsNamedAsTheCauseAndNotShown() throws IOException {
    Path wrong = folder.resolve("wrong.properties");
    Files.writeString(
        wrong, Files.readString(brokers.clientConfig()).replace(Brokers.PASSWORD, "mistyped"));
    Echogram refused =
        Echogram.run(
            3,
            folder,
            "ingest",
            workload.trace(),
            "--bootstrap-servers=" + brokers.servers(),
            "--kafka-config=" + wrong);
    assertThat(refused.err()).hasLineCount(1).contains("Authentication").doesNotContain("mistyped");
  }

  private static void assertCommandsNeedTheTokenToo(Instance server) throws IOException {
    for (String path : List.of(Api.run("before"), "/metrics", "/internal/runs-v1/partitions")) {
      assertThat(server.api().send("GET", path).statusCode()).as(path).isEqualTo(401);
    }
    String url = "--server=" + server.api().url();
    assertThat(Echogram.run(3, folder, "analyze", "before", url).err()).contains("ECHOGRAM_TOKEN");
    Instance.succeed(Instance.launch(folder, "analyze", "before", url, "--out=results"));
    assertThat(folder.resolve("results/links.csv")).hasContent(workload.tables().get("links"));
  }

  private static void awaitSharedPartitions() {
    try (Admin admin = Admin.create(brokers.cluster().config(Map.of()))) {
      Echogram.await(
          "partitions on both instances",
          () -> {
            ConsumerGroupDescription group =
                admin
                    .describeConsumerGroups(List.of("echogram"))
                    .describedGroups()
                    .get("echogram")
                    .toCompletionStage()
                    .toCompletableFuture()
                    .join();
            return group.members().stream()
                    .filter(member -> !member.assignment().topicPartitions().isEmpty())
                    .map(member -> member.clientId().replaceFirst("-StreamThread.*", ""))
                    .distinct()
                    .count()
                == 2;
          });
    }
  }

  private static Instance instance(String name) {
    return new Instance(
        folder,
        withCluster("--data-dir=" + name, "--partitions=4", "--replication=3", "--standbys=1"));
  }

  private static Echogram ingest(String run, String option) {
    return Instance.launch(folder, withCluster("ingest", workload.trace(), "--run=" + run, option));
  }

  private static Object[] withCluster(Object... arguments) {
    return Stream.concat(
            Stream.of(arguments),
            Stream.of(
                "--bootstrap-servers=" + brokers.servers(),
                "--kafka-config=" + brokers.clientConfig(),
                "--verbose"))
        .toArray();
  }
}
