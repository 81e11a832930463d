package io.echogram.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.echogram.analysis.run.Query;
import io.echogram.analysis.run.RunView;
import io.echogram.server.Tables;
import io.echogram.server.table.Row;
import io.echogram.server.table.RowWriter;
import io.echogram.server.table.Table;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A long answer must know early how long it will get. */
class AnswerSizeTest {
  @TempDir Path folder;

  @Test
  void aPageKnowsItsRowsFromTheFirst() throws IOException {
    try (Replay replay = new Replay()) {
      // Each of 8 ranks sends two messages in each of 50 steps.
      RunView run = replay.load(RingTrace.write(folder.resolve("ring.trace"), 8, 50));
      Query oneSender = Query.parse(Map.of("sender", "rank-3"), run.catalog());

      assertThat(foreseen(run, Query.ALL, 0, 10_000)).isEqualTo(800);
      assertThat(foreseen(run, Query.ALL, 0, 30)).isEqualTo(30);
      assertThat(foreseen(run, Query.ALL, 750, 10_000)).isEqualTo(50);
      assertThat(foreseen(run, oneSender, 0, 10_000)).isEqualTo(100);
    }
  }

  private static double foreseen(RunView run, Query query, long offset, long limit) {
    Table table = Tables.named("messages");
    List<Double> growths = new ArrayList<>();
    RowWriter[] out = new RowWriter[1];
    out[0] = Row.writer(table.columns(), row -> growths.add(out[0].growth()));
    out[0].page(offset, limit, () -> table.write(run, query, out[0]));
    return growths.get(0);
  }
}
