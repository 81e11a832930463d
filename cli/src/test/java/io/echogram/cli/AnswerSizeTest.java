package io.echogram.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.fail;

import io.echogram.analysis.run.Query;
import io.echogram.analysis.run.RunView;
import io.echogram.server.Tables;
import io.echogram.server.table.Column;
import io.echogram.server.table.Row;
import io.echogram.server.table.RowWriter;
import io.echogram.server.table.SortedRows;
import io.echogram.server.table.Table;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A long answer must know early how long it will get. */
class AnswerSizeTest {
  private static final Table MESSAGES = Tables.named("messages");

  @TempDir Path folder;

  @Test
  void aPageKnowsItsRowsFromTheFirst() throws IOException {
    try (Replay replay = new Replay()) {
      // Each of 8 ranks sends two messages in each of 50 steps.
      RunView run = replay.load(RingTrace.write(folder.resolve("ring.trace"), 8, 50));
      Query oneSender = Query.parse(Map.of("sender", "rank-3"), run.catalog());
      Consumer<RowWriter> all = out -> MESSAGES.write(run, Query.ALL, out);

      assertForesees(800, all, 0, 10_000);
      assertForesees(30, all, 0, 30);
      assertForesees(50, all, 750, 10_000);
      assertForesees(100, out -> MESSAGES.write(run, oneSender, out), 0, 10_000);
      assertForesees(
          50,
          out -> new SortedRows(MESSAGES.columns(), "-bytes", 10_751).write(all, out),
          750,
          10_000);
    }
  }

  @Test
  void aPageThatItsLimitKeepsShortCountsNothing() {
    RowWriter out = Row.writer(List.of(Column.integer("n", "")), row -> {});
    out.expect(() -> fail("the rows were counted"));
    out.page(0, 1000, () -> out.integer(1));

    assertThat(out.willGrow(1000)).isFalse();
  }

  private static void assertForesees(int rows, Consumer<RowWriter> table, long offset, long limit) {
    List<Boolean> answers = new ArrayList<>();
    RowWriter[] out = new RowWriter[1];
    out[0] =
        Row.writer(
            MESSAGES.columns(),
            row -> answers.addAll(List.of(out[0].willGrow(rows - 1), out[0].willGrow(rows))));
    out[0].page(offset, limit, () -> table.accept(out[0]));
    assertThat(answers).startsWith(true, false);
  }
}
