package io.echogram.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.echogram.analysis.run.RunView;
import io.echogram.analysis.run.Summary;
import io.echogram.cli.live.KeptRun;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The folders that a release's collector wrote are still read. See released/README.md. */
class ReleasedRecordingsTest {
  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource({
    "0.2.0, job, links windows",
    "0.3.0, job, links windows call_paths",
    "0.3.0, threads, links windows call_paths threads files"
  })
  void aJobsFolderGivesTheReleasesTables(String version, String job, String tables)
      throws IOException {
    Release.unpack(version, folder);
    try (Replay replay = new Replay()) {
      RunView run = replay.load(folder.resolve(job));

      assertThat(Summary.of(run).status()).isEqualTo(Summary.COMPLETE);
      for (String table : tables.split(" ")) {
        String then = Files.readString(folder.resolve("tables/" + job + "/" + table + ".csv"));
        assertThat(Csv.parse(Replay.csv(run, table)))
            .as(table)
            .isNotEmpty()
            .zipSatisfy(Csv.parse(then), (now, row) -> assertThat(now).containsAllEntriesOf(row));
      }
    }
  }

  @Test
  void aKeptRunHasAllItsMessages() throws IOException {
    Release.unpack("0.3.0", folder);

    RunView run = KeptRun.of(Replay.trace(folder.resolve("kept"))).orElseThrow();

    assertThat(run.hasDropped()).isTrue();
    // halo.c sends 6 messages for each of 2 ranks and 20,000 steps.
    assertThat(Summary.of(run).messages()).isEqualTo(6 * 2 * 20_000);
    assertThat(Replay.lines(run, "links", "sender", "receiver", "messages"))
        .contains("rank-0,rank-1,40000", "rank-0,rank-0,80000");
  }
}
