package io.echogram.cli;

import static io.echogram.testsupport.Fixtures.sample;
import static org.assertj.core.api.Assertions.assertThat;

import io.echogram.cli.broker.Ports;
import io.echogram.testsupport.Fixtures;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.apache.kafka.common.utils.Utils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The data folder of every release opens whole. See released/README.md. */
class StoredDataIT {
  /** The release whose digests are today's. */
  private static final String RESUMABLE = "0.3.0";

  @ParameterizedTest
  @CsvSource({
    "0.1.0, true",
    "0.1.0, false",
    "0.2.0, true",
    "0.2.0, false",
    "0.3.0, true",
    "0.3.0, false"
  })
  void aReleasesRunsAreServedFromItsStoresOrFromItsTopicsAlone(
      String version, boolean withStores, @TempDir Path folder) throws IOException {
    Release release = Release.unpack(version, folder);
    if (!withStores) {
      Utils.delete(folder.resolve("data/state").toFile());
    }
    for (String name : List.of("halo.trace", "platform.xml", "hostfile")) {
      Files.copy(sample(name), folder.resolve(name));
    }
    int kafka = Ports.free();

    try (Echogram server =
        Echogram.start(folder, "serve", "--data-dir", "data", "--port", 0, "--kafka-port", kafka)) {
      Api api = server.awaitApi();
      assertThat(folder.resolve("data/version")).hasContent("3");
      assertThat(api.json(Api.run("unfinished")).get("status").asText()).isEqualTo("running");
      String servers = "--bootstrap-servers=127.0.0.1:" + kafka;
      if (version.equals(RESUMABLE)) {
        Echogram.run(0, folder, "ingest", "halo.trace", "--run=unfinished", "--wait", servers);
        assertSame(release, "unfinished", api);
      } else {
        assertEndsAsItIs(folder, servers, api);
      }
      for (String run : release.finishedRuns()) {
        assertSame(release, run, api);
      }
    }
  }

  private static void assertSame(Release release, String run, Api api) throws IOException {
    release.assertSame(
        run,
        api.json(Api.run(run)),
        table -> api.text(Api.run(run) + "/" + table + "?format=csv&limit=1000000"));
  }

  private static void assertEndsAsItIs(Path folder, String servers, Api api) throws IOException {
    assertThat(Echogram.run(2, folder, "ingest", "halo.trace", "--run=unfinished", servers).err())
        .contains("another release", "--run", "echogram finish");
    assertThat(Echogram.run(2, folder, "ingest", sample("mixed.trace"), servers).err())
        .contains("another release", "--run")
        .doesNotContain("finish", "different trace");

    long messages = api.json(Api.run("unfinished")).get("messages").asLong();
    Echogram.run(0, folder, "finish", "unfinished", "--server", api.url());
    assertThat(api.awaitEnd("unfinished").get("status").asText()).isEqualTo("incomplete");
    // The release's own tables are of the whole trace.
    String whole = Files.readString(folder.resolve("tables/unfinished/messages.csv"));
    assertThat(ends(api.text(Api.run("unfinished") + "/messages?format=csv&limit=1000000")))
        .isNotEmpty()
        .hasSize((int) messages)
        .isSubsetOf(ends(whole));
  }

  /** Sender, receiver, times and bytes of each message. */
  private static List<List<String>> ends(String csv) {
    return csv.lines().skip(1).map(line -> List.of(line.split(",")).subList(0, 5)).toList();
  }

  @Test
  void aFolderInWhichAnOversizedRunStoppedTheFirstReleaseOpensAgain(@TempDir Path folder)
      throws IOException {
    Release.unzip(Fixtures.ROOT.resolve("released/faults/0.1.0-oversized.zip"), folder);
    try (Echogram server =
        Echogram.start(
            folder, "serve", "--data-dir", "data", "--port", 0, "--kafka-port", Ports.free())) {
      Api api = server.awaitApi();
      assertThat(api.awaitEnd("late_sender").get("messages").asInt()).isEqualTo(3);
      assertThat(api.awaitEnd("names").get("messages").asInt()).isEqualTo(1100);
      assertThat(api.send("DELETE", Api.run("names")).statusCode()).isEqualTo(204);
    }
  }
}
