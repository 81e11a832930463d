package io.echogram.cli.sources;

import static org.assertj.core.api.Assertions.assertThat;

import io.echogram.cli.Replay;
import io.echogram.ingest.record.RunOptions;
import io.echogram.processor.core.RunKeeper;
import io.echogram.schemas.Source;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class OpenCallsTest {
  private static final String ENTER =
      "{\"type\": \"enter\", \"time_ns\": 1, \"rank\": \"%s\", \"function\": \"f\"}\n";
  private static final int DEPTH = 85_000;

  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(ints = {1, 2})
  void aTraceMayEndInMoreCallsThanABatchHolds(int sources) throws IOException {
    StringBuilder deep = new StringBuilder();
    for (char rank = 'a'; rank <= 'd'; rank++) {
      deep.append(ENTER.formatted(rank).repeat(DEPTH));
    }
    try (Replay replay = new Replay(1, RunOptions.BATCH_ROWS, RunKeeper.MOST_WAITING)) {
      for (int each = 0; each < sources; each++) {
        Path file = folder.resolve(each + ".jsonl");
        Files.writeString(file, each == 0 ? deep : ENTER.formatted("e"));
        Replay.trace(file)
            .asSource(sources == 1 ? Source.ONLY : new Source("s" + each, sources))
            .read("deep", replay);
      }

      assertThat(Replay.lines(replay.ended("deep"), "functions", "rank", "calls"))
          .contains("a," + DEPTH, "b," + DEPTH, "c," + DEPTH, "d," + DEPTH);
    }
  }
}
