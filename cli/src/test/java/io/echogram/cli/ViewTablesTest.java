package io.echogram.cli;

import static io.echogram.testsupport.Fixtures.sample;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import io.echogram.analysis.run.Query;
import io.echogram.analysis.run.RunView;
import io.echogram.schemas.BadInputException;
import io.echogram.server.runs.Overview;
import io.echogram.server.table.Row;
import io.echogram.server.table.time.Comparison;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The tables that group a large run for the dashboard. */
class ViewTablesTest {
  private static final int RANKS = 130;
  private static final int FUNCTIONS = 20;

  @TempDir static Path folder;
  private static Replay replay;
  private static RunView late;
  private static RunView crowd;

  @BeforeAll
  static void load() throws IOException {
    replay = new Replay();
    late = replay.load(sample("late_sender.trace"));
    crowd = replay.load(allToAll());
  }

  @AfterAll
  static void close() {
    replay.close();
  }

  @Test
  void aMatrixOfManyRanksIsGroupedAndLosesNothing() {
    List<Row> axis = Replay.rows(crowd, "axis");
    assertThat(axis).hasSize(44);
    assertThat(axis.get(43).text("last_rank")).isEqualTo("p129");
    List<Row> cells = Replay.rows(crowd, "matrix");
    assertThat(cells).hasSize(44 * 44);
    assertThat(sum(cells, "messages")).isEqualTo(RANKS * RANKS);
    assertThat(sum(cells, "bytes")).isEqualTo(RANKS * RANKS * (RANKS + 1) / 2);
  }

  @Test
  void aGroupOpensToItsRanks() {
    // No call of this trace is known to wait, so the waits are empty.
    assertThat(Replay.csv(crowd, "matrix", "senders=7-8", "receivers=100-100").lines().skip(1))
        .containsExactly("0,0,1,8,101.000000000,,0,0", "1,0,1,9,101.000000000,,0,0");
    assertThat(Replay.rows(crowd, "matrix", "senders=500-600")).isEmpty();
    assertThatThrownBy(() -> Replay.rows(crowd, "matrix", "senders=9-1"))
        .isInstanceOf(BadInputException.class)
        .hasMessageContaining("senders: '9-1'");
  }

  @Test
  void aWaitLiesOnTheLinkOfTheLateMessage() {
    assertThat(Replay.rows(late, "matrix"))
        .singleElement()
        .satisfies(
            cell -> {
              assertThat(List.of(cell.integer("senders"), cell.integer("receivers")))
                  .containsExactly(0L, 1L);
              assertThat(cell.number("wait_s")).isCloseTo(0.75, within(1e-4));
            });
    assertThat(Replay.rows(late, "matrix", "from=0.3", "to=0.4").get(0).nanos("wait_s"))
        .isEqualTo(100_000_000);
  }

  @Test
  void aPixelBelongsToTheFunctionWithMostExclusiveTime() {
    String[] pixels = picture(crowd, "span=5-5");
    for (int pixel = 0; pixel < 1000; pixel++) {
      assertThat(pixels[pixel])
          .as("pixel %d", pixel)
          .isEqualTo(pixel < FUNCTIONS ? "f" + pixel : pixel < 500 ? "main" : null);
    }
    assertThat(picture(crowd, "span=5-5", "from=0.5", "to=1")).contains("f0", "main");
  }

  @Test
  void aRowOfSeveralLanesShowsWhatMostOfThemDo() {
    assertThat(picture(crowd, "span=4-6", "groups=1")[100]).isEqualTo("main");
    assertThat(picture(late, "groups=1")).containsOnlyNulls();
  }

  @Test
  void fewMessagesAreAllArrowsAndManyAreThinnedToTheSlowest() {
    assertThat(Replay.rows(late, "arrows"))
        .extracting(row -> row.integer("bytes"))
        .containsExactly(800L, 8800L, 16800L);
    List<Row> arrows = Replay.rows(crowd, "arrows");
    assertThat(arrows).hasSizeLessThanOrEqualTo(2000);
    assertThat(sum(arrows, "messages")).isEqualTo(RANKS * RANKS);
    assertThat(Replay.rows(crowd, "arrows", "groups=1")).hasSize(RANKS);
    // Every rank sends to every other, so as many arrows point up as down.
    long down =
        arrows.stream()
            .filter(row -> row.integer("sender_group") < row.integer("receiver_group"))
            .count();
    assertThat(down).isBetween(arrows.size() * 2L / 5, arrows.size() * 3L / 5);
  }

  @Test
  void theCriticalPathRunsThroughTheLateSender() {
    Row first = Replay.rows(late, "timeline_path").get(0);
    assertThat(first.integer("group")).isZero();
    assertThat(first.number("end_s")).isCloseTo(0.75, within(0.01));
  }

  @Test
  void aComparisonCanBeCutToTheLargestChangesOfOneSection() {
    Query query = Query.parse(Map.of("section", "links", "top", "2"), late.catalog());
    assertThat(new Comparison(crowd).rows(late, query))
        .hasSize(6)
        .allMatch(row -> row.text("section").equals("links"))
        .anyMatch(row -> row.text("metric").equals("bytes") && row.integer("change") == -26_400);
  }

  @Test
  void aComparisonGivesNoChangeWhereOneRunCannotTell() throws IOException {
    RunView stuck = replay.load(sample("deadlock.trace"));
    assertThat(new Comparison(stuck).rows(late, Query.ALL))
        .anyMatch(row -> row.text("section").equals("functions"))
        .allMatch(row -> (row.text("change") + row.text("relative_change")).isEmpty());

    RunView sends = replay.load(PageTraces.onlyASend(folder.resolve("sends.jsonl")));
    assertThat(new Comparison(sends).rows(late, Query.ALL))
        .filteredOn(row -> List.of("links", "network").contains(row.text("section")))
        .isNotEmpty()
        .allMatch(row -> row.text("b").isEmpty() && row.text("note").startsWith("B ("));

    assertThat(new Comparison(late).rows(sends, Query.ALL))
        .filteredOn(row -> row.text("name").equals("work"))
        .isNotEmpty()
        .allMatch(row -> row.text("b").isEmpty());
  }

  @Test
  void aPlatformIsKnownThoughNoRankCommunicates() throws IOException {
    Path silent = PageTraces.slashes(folder.resolve("silent.jsonl"));
    assertThat(Overview.of(replay.load(silent)).hasPlatform()).isFalse();
    assertThat(
            Overview.of(replay.load(silent, "--platform=" + sample("platform.xml"))).hasPlatform())
        .isTrue();
  }

  @Test
  void injectionIsSpreadBetweenTheMeanAndTheBusiestRank() {
    Row window = Replay.rows(crowd, "injection_spread", "window=10").get(0);
    assertThat(window.number("max_bytes_per_s")).isEqualTo(RANKS * RANKS / 10.0);
    assertThat(window.number("mean_bytes_per_s")).isEqualTo(RANKS * (RANKS + 1) / 20.0);
    assertThat(window.number("mean_messages_per_s")).isEqualTo(RANKS / 10.0);
  }

  private static long sum(List<Row> rows, String column) {
    return rows.stream().mapToLong(row -> row.integer(column)).sum();
  }

  /** The function of each pixel of a timeline of one row. */
  private static String[] picture(RunView run, String... parameters) {
    String[] pixels = new String[1000];
    for (Row row : Replay.rows(run, "timeline", parameters)) {
      int[] runs = Arrays.stream(row.text("runs").split(" ")).mapToInt(Integer::parseInt).toArray();
      for (int i = 0, at = 0; i < runs.length; at += runs[i] + runs[i + 1], i += 2) {
        Arrays.fill(pixels, at + runs[i], at + runs[i] + runs[i + 1], row.text("function"));
      }
    }
    return pixels;
  }

  /**
   * A run of 1000 s. At 0, rank s sends s + 1 bytes to each rank r, which arrive at r + 1 s. Every
   * rank is in main for 500 s, from which rank 5 calls f0, f1 and so on for 0.6 of each second.
   */
  private static Path allToAll() throws IOException {
    StringBuilder trace = new StringBuilder();
    Files.readAllLines(sample("late_sender.trace")).stream()
        .filter(line -> line.startsWith("%"))
        .forEach(line -> trace.append(line).append('\n'));
    trace.append("0 P 0 Process\n2 S P State\n4 L 0 P P Link\n");
    for (int rank = 0; rank < RANKS; rank++) {
      trace.append("6 0 p%1$d P 0 p%1$d\n12 0 S p%1$d main NA\n".formatted(rank));
    }
    for (int link = 0; link < RANKS * RANKS; link++) {
      trace.append("15 0 L 0 m p" + link / RANKS + " k" + link + " " + (link / RANKS + 1) + "\n");
    }
    for (int second = 0; second < RANKS; second++) {
      if (second < FUNCTIONS) {
        trace.append("12 %1$d S p5 f%1$d NA\n13 %1$d.6 S p5\n".formatted(second));
      }
      for (int sender = 0; sender < RANKS; sender++) {
        trace.append(
            "16 " + (second + 1) + " L 0 m p" + second + " k" + (sender * RANKS + second) + "\n");
      }
    }
    for (int rank = 0; rank < RANKS; rank++) {
      trace.append("13 500 S p" + rank + "\n");
    }
    return Files.writeString(folder.resolve("crowd.trace"), trace.append("7 1000 P p0\n"));
  }
}
