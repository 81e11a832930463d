package io.echogram.cli.diagnosis;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import io.echogram.analysis.run.Focus;
import io.echogram.analysis.run.RunView;
import io.echogram.cli.Replay;
import io.echogram.cli.Smpi;
import io.echogram.cli.job.Jobs;
import io.echogram.server.runs.Sweep;
import io.echogram.server.table.Row;
import io.echogram.server.table.time.Comparison;
import io.echogram.testsupport.Needs;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The figures follow from phases.c, whose network takes well under a millisecond. */
@Needs("smpirun")
class PartOfRunTest {
  private static final Replay REPLAY = new Replay();
  private static RunView uneven;
  private static RunView even;

  @BeforeAll
  static void simulate(@TempDir Path folder) throws Exception {
    Smpi.install(folder, Simulations.source("phases.c"), "-g", "-I" + Jobs.INCLUDE);
    uneven =
        REPLAY.load(Simulations.watch(folder, Simulations.smpirun(folder, 2, "phases")).trace());
    even =
        REPLAY.load(
            Simulations.watch(folder, Simulations.smpirun(folder, 2, "phases", "even")).trace());
  }

  @AfterAll
  static void close() {
    REPLAY.close();
  }

  @Test
  void aFocusLeavesTheSetUpOutOfTheFixes() {
    assertThat(Replay.rows(uneven, "fixes").get(0).text("function")).isEqualTo("setup");
    Row fix = Replay.rows(uneven, "fixes", "focus=solve").get(0);
    assertThat(fix.text("rank") + " " + fix.text("function")).isEqualTo("rank-1 solve");
    assertThat(fix.number("gain_s")).isCloseTo(1, within(0.002));
    assertThat(fix.number("share")).isCloseTo(1 / 3.0, within(0.002));
    assertThat(Replay.rows(uneven, "findings", "focus=solve"))
        .singleElement()
        .matches(found -> found.text("message").startsWith("rank-1 in solve"));
  }

  @Test
  void aChangeIsMadeOnlyInsideTheRange() {
    // Five of the ten steps.
    for (String change : List.of("speedup=rank-1=1.5", "balanced=true")) {
      List<Row> rows = Replay.rows(uneven, "prediction", "from=4", "to=5.5", change);
      assertThat(rows.get(0).number("duration_s")).isEqualTo(1.5);
      assertThat(rows.get(2).number("duration_s")).as(change).isCloseTo(1, within(0.002));
    }
  }

  @Test
  void eachRunOfAComparisonHasItsOwnFocus() {
    Row length =
        new Comparison(even).rows(uneven, Focus.parse(Map.of("focus", "solve"), uneven)).get(0);
    assertThat(length.number("a")).isCloseTo(3, within(0.002));
    assertThat(length.number("b")).isCloseTo(2, within(0.002));
    assertThat(length.text("note")).startsWith("In the selected part, B").contains("33.3% less");
  }

  @Test
  void aSweepLeavesOutARunThatLacksThePart() {
    uneven.state().setLabels(Map.of("step", "1"));
    even.state().setLabels(Map.of("step", "2"));
    List<Row> rows = new ArrayList<>();
    new Sweep(List.of(uneven, even), "step", Map.of("from", "5"))
        .write(Row.writer(Sweep.COLUMNS, rows::add));
    assertThat(rows.get(0).number("duration_s")).isCloseTo(2, within(0.002));
    assertThat(rows.get(1).text("duration_s")).isEmpty();
    assertThat(rows.get(1).text("note")).contains("left out", "is empty");
  }

  @Test
  void anUnknownNameIsRefused() {
    assertThatThrownBy(() -> Replay.rows(uneven, "fixes", "focus=solv"))
        .hasMessageContaining("no function or block named 'solv'");
  }
}
