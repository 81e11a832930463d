package io.echogram.cli;

import static io.echogram.testsupport.Fixtures.sample;
import static java.util.stream.Collectors.groupingBy;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.echogram.analysis.run.RunView;
import io.echogram.analysis.run.Summary;
import io.echogram.cli.MadeTrace.Sent;
import io.echogram.server.table.Row;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.ShrinkingMode;
import net.jqwik.api.constraints.IntRange;

/** Results depend on the trace, and not on batch size, partition count, memory or arrival order. */
class IndependenceTest {
  private static final Map<String, Map<String, String>> IN_ONE_BATCH = new HashMap<>();

  @Provide
  Arbitrary<String> samples() {
    return Arbitraries.of(
        "halo.trace",
        "mixed.trace",
        "late_sender.trace",
        "deadlock.trace",
        "otf/ring",
        "otf2/halo");
  }

  /** From a microsecond to a month. */
  @Provide
  Arbitrary<Long> durations() {
    return Arbitraries.of(1_000L, 3_000_000L, 70_000_000_000L, 2_600_000_000_000_000L);
  }

  @Property(tries = 24, seed = "1", shrinking = ShrinkingMode.OFF)
  void everyTableOfASampleIsTheSameHoweverItIsCut(
      @ForAll("samples") String name,
      @ForAll @IntRange(min = 1, max = 5) int partitions,
      @ForAll @IntRange(min = 7, max = 900) int batchRows,
      @ForAll @IntRange(min = 2, max = 60) int mostWaiting) {
    Map<String, String> expected =
        IN_ONE_BATCH.computeIfAbsent(name, key -> results(key, new Replay(1, 1 << 20, 1 << 20)));

    results(name, new Replay(partitions, batchRows, mostWaiting))
        .forEach((table, rows) -> assertThat(rows).as(table).isEqualTo(expected.get(table)));
  }

  @Property(tries = 25, seed = "2", shrinking = ShrinkingMode.OFF)
  void endsInAnyOrderGiveTheMessagesThatWereMade(
      @ForAll long seed,
      @ForAll("durations") long duration,
      @ForAll @IntRange(min = 1, max = 4) int partitions,
      @ForAll @IntRange(min = 3, max = 500) int batchRows,
      @ForAll @IntRange(min = 2, max = 300) int mostWaiting)
      throws IOException {
    Random random = new Random(seed);
    MadeTrace made = MadeTrace.random(random, 400, duration);
    Path file = made.write(Files.createTempFile("made", ".trace"), random);
    try (Replay replay = new Replay(partitions, batchRows, mostWaiting)) {
      RunView run = replay.load(file);

      long own = Math.round(Summary.of(run).windowS() * 1e9);
      assertThat((run.end() - run.start()) / own).as("windows").isBetween(99L, 500L);
      assertThat(Long.toString(own)).matches("[15]0*");
      assertWindows(made, run, 0, Long.MAX_VALUE, own);
      assertWindows(made, run, 40 * own, 90 * own, 10 * own);
      long from = random.nextLong(duration / 2);
      assertWindows(
          made, run, from, from + random.nextLong(duration), 1 + random.nextLong(duration / 3));
      assertLinks(made, run);
    } finally {
      Files.delete(file);
    }
  }

  private static Map<String, String> results(String sample, Replay replay) {
    try (replay) {
      RunView run = replay.load("run", Replay.trace(sample(sample)));
      Map<String, String> results = Replay.allTables(run);
      results.put("summary", Summary.of(run).toString());
      return results;
    }
  }

  private static void assertWindows(MadeTrace made, RunView run, long from, long to, long width) {
    Map<String, List<Sent>> expected =
        made.messages().stream()
            .filter(each -> each.received() >= from && each.received() < to)
            .collect(
                groupingBy(
                    each ->
                        MadeTrace.seconds(each.received() / width * width)
                            + each.sender()
                            + each.receiver()));
    String[] query = {
      "from=" + from + "ns",
      "window=" + width + "ns",
      "to=" + Math.min(to, 4_000_000_000_000_000_000L) + "ns"
    };

    List<Map<String, String>> rows = Csv.parse(Replay.csv(run, "windows", query));

    assertThat(rows).hasSameSizeAs(expected.keySet());
    for (Map<String, String> row : rows) {
      List<Sent> messages =
          expected.get(row.get("window_start_s") + row.get("sender") + row.get("receiver"));
      assertThat(messages).hasSize(Integer.parseInt(row.get("messages")));
      assertThat(Long.parseLong(row.get("bytes")))
          .isEqualTo(messages.stream().mapToLong(Sent::bytes).sum());
    }
  }

  private static void assertLinks(MadeTrace made, RunView run) {
    Map<String, List<Sent>> expected =
        made.messages().stream().collect(groupingBy(each -> each.sender() + each.receiver()));
    List<Row> rows = Replay.rows(run, "links");
    assertThat(rows).hasSameSizeAs(expected.keySet());
    for (Row row : rows) {
      long[] sorted =
          expected.get(row.text("sender") + row.text("receiver")).stream()
              .mapToLong(Sent::latency)
              .sorted()
              .toArray();
      assertThat(row.integer("messages")).isEqualTo(sorted.length);
      assertThat(row.nanos("latency_min_s")).isCloseTo(sorted[0], within(1L));
      assertThat(row.nanos("latency_max_s")).isCloseTo(sorted[sorted.length - 1], within(1L));
      assertThat(row.nanos("latency_mean_s"))
          .isCloseTo(Arrays.stream(sorted).sum() / sorted.length, within(2L));
      for (int percent : List.of(50, 99)) {
        long exact = sorted[(int) Math.ceil(sorted.length * percent / 100.0) - 1];
        assertThat(row.nanos("latency_p" + percent + "_s"))
            .isCloseTo(exact, within(Math.abs(exact) / 100));
      }
    }
  }
}
