package io.echogram.cli;

import io.echogram.analysis.run.RunView;
import io.echogram.server.Json;
import io.echogram.server.runs.Overview;
import java.io.IOException;
import java.nio.file.Path;
import org.apache.kafka.common.record.internal.FileRecords;
import org.apache.kafka.common.utils.Utils;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Batches that lie unprocessed in a release's data folder are still read. */
class ReleasedIngestTest {
  @ParameterizedTest
  @ValueSource(strings = {"0.1.0", "0.2.0", "0.3.0"})
  void itsBatchesGiveItsTables(String version, @TempDir Path folder) throws IOException {
    Release release = Release.unpack(version, folder);
    try (Replay replay = new TopologyReplay()) {
      for (int partition = 0; partition < replay.partitions(); partition++) {
        Path log =
            folder.resolve("data/kafka/echogram.events-" + partition + "/00000000000000000000.log");
        try (FileRecords records = FileRecords.open(log.toFile())) {
          for (var record : records.records()) {
            replay.pipe(partition, Utils.toArray(record.value()));
          }
        }
      }

      for (String name : release.finishedRuns()) {
        RunView run = replay.ended(name);
        // The waits for a late root are found only when events are processed, and 0.1.0 missed
        // them.
        String[] corrected =
            version.equals(Release.FIRST) && name.equals("mixed")
                ? new String[] {"balance", "efficiency", "waits", "link_waits"}
                : new String[0];
        release.assertSame(
            name,
            Json.MAPPER.readTree(Json.MAPPER.writeValueAsString(Overview.of(run))),
            table -> Replay.csv(run, table),
            corrected);
      }
    }
  }
}
