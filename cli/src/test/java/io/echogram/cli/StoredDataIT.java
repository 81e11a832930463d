package io.echogram.cli;

import static io.echogram.testsupport.Fixtures.sample;
import static org.assertj.core.api.Assertions.assertThat;

import io.echogram.analysis.run.RunView;
import io.echogram.cli.broker.EmbeddedBroker;
import io.echogram.testsupport.Fixtures;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.zip.ZipEntry;
import java.util.zip.ZipInputStream;
import org.apache.kafka.common.utils.Utils;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The data folder of every release opens whole. See released/README.md. */
class StoredDataIT {
  @ParameterizedTest
  @CsvSource({"0.1.0, true", "0.1.0, false"})
  void aReleasesRunsAreServedFromItsStoresOrFromItsTopicsAlone(
      String release, boolean withStores, @TempDir Path folder) throws IOException {
    Path released = Fixtures.ROOT.resolve("released").resolve(release);
    unzip(released.resolve("data.zip"), folder);
    if (!withStores) {
      Utils.delete(folder.resolve("data/state").toFile());
    }
    int kafka = EmbeddedBroker.freePort();

    try (Echogram server =
            Echogram.start(
                folder, "serve", "--data-dir", "data", "--port", 0, "--kafka-port", kafka);
        Replay replay = new Replay()) {
      Api api = server.awaitApi();
      assertThat(api.json(Api.run("unfinished")).get("status").asText()).isEqualTo("running");
      Echogram.run(
          0,
          folder,
          "ingest",
          sample("halo.trace"),
          "--run",
          "unfinished",
          "--wait",
          "--bootstrap-servers",
          "127.0.0.1:" + kafka);

      assertSame(api, "unfinished", replay.load(sample("halo.trace")));
      assertSame(api, "mixed", replay.load(sample("mixed.trace"), "--window=100us"));
      assertSame(api, "otf2", replay.load(sample("otf2/halo")));
      // released/make.sh has 40 ranks send a thousand messages each that nobody receives.
      assertThat(api.json(Api.run("lone") + "/links"))
          .hasSize(40)
          .allMatch(link -> link.get("unmatched_sends").asInt() == 1000);
    }
  }

  private static void assertSame(Api api, String run, RunView replayed) {
    assertThat(api.json(Api.run(run)).get("status").asText()).isEqualTo("complete");
    Replay.allTables(replayed)
        .forEach(
            (table, rows) ->
                assertThat(api.text(Api.run(run) + "/" + table + "?format=csv&limit=1000000"))
                    .as("%s of %s", table, run)
                    .isEqualTo(rows));
  }

  private static void unzip(Path zip, Path folder) throws IOException {
    try (ZipInputStream in = new ZipInputStream(Files.newInputStream(zip))) {
      for (ZipEntry entry = in.getNextEntry(); entry != null; entry = in.getNextEntry()) {
        Path target = folder.resolve(entry.getName());
        Files.createDirectories(entry.isDirectory() ? target : target.getParent());
        if (!entry.isDirectory()) {
          Files.copy(in, target);
        }
      }
    }
  }
}
