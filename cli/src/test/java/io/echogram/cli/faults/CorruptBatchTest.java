package io.echogram.cli.faults;

import static org.assertj.core.api.Assertions.assertThat;

import io.echogram.analysis.run.RunView;
import io.echogram.analysis.run.Summary;
import io.echogram.cli.Replay;
import io.echogram.cli.Tap;
import io.echogram.cli.TopologyReplay;
import io.echogram.ingest.record.RunOptions;
import io.echogram.processor.core.RunKeeper;
import io.echogram.schemas.avro.EventBatch;
import io.echogram.testsupport.Fixtures;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;

/** A record that stopped the processor would stop it again at every start. */
class CorruptBatchTest {
  private static final Path TRACE = Fixtures.sample("late_sender.trace");

  @Test
  void batchesWithWrongBytesStopNothingAndSpoilNoOtherRun() {
    EventBatch batch = onlyBatch();
    Random random = new Random(1);
    try (TopologyReplay replay =
        new TopologyReplay(1, RunOptions.BATCH_ROWS, RunKeeper.MOST_WAITING)) {
      Map<String, String> before = Replay.allTables(replay.load("good", Replay.trace(TRACE)));
      // Few wrong bytes get as far as the processing, and which do changes with every new column.
      boolean failed = false;
      for (int number = 0; number < 300 || (!failed && number < 5000); number++) {
        batch.setRun("corrupt-" + number);
        byte[] bytes = Replay.CLUSTER.codec(EventBatch::new, "").encode(batch);
        bytes[random.nextInt(bytes.length)] = (byte) random.nextInt();
        replay.pipe(0, bytes);
        replay.tick();
        failed |=
            number % 100 == 99
                && replay.runs().all().stream().anyMatch(CorruptBatchTest::hasFailed);
      }

      assertThat(replay.published(Replay.CLUSTER.topics().rejected()))
          .isNotEmpty()
          .hasSize((int) replay.runs().rejectedRecords());
      assertThat(replay.runs().all().stream().map(Summary::of).map(Summary::run)).contains("good");
      assertThat(replay.runs().all())
          .filteredOn(CorruptBatchTest::hasFailed)
          .isNotEmpty()
          .allSatisfy(run -> assertThat(Summary.of(run).status()).isEqualTo(Summary.INCOMPLETE));
      assertThat(Replay.allTables(replay.runs().open("good"))).isEqualTo(before);
    }
  }

  private static boolean hasFailed(RunView run) {
    return Replay.anomalyKinds(run).contains("processing_failed");
  }

  private static EventBatch onlyBatch() {
    List<List<EventBatch>> stretches =
        Tap.stretches(Replay.trace(TRACE), "any", 1, RunOptions.BATCH_ROWS);
    assertThat(stretches).hasSize(1);
    return stretches.get(0).get(0);
  }
}
