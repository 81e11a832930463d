package io.echogram.cli.longrun;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatNoException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.echogram.analysis.check.Findings;
import io.echogram.analysis.run.DetailDroppedException;
import io.echogram.analysis.run.Query;
import io.echogram.analysis.run.RunView;
import io.echogram.analysis.run.Summary;
import io.echogram.analysis.time.LinkWaits;
import io.echogram.cli.Replay;
import io.echogram.cli.TopologyReplay;
import io.echogram.ingest.record.RunOptions;
import io.echogram.processor.core.RunKeeper;
import io.echogram.processor.store.Partition;
import io.echogram.processor.store.Runs;
import io.echogram.schemas.Source;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BiPredicate;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** What a long run costs to ask about, and to keep. */
class LongRunTest {
  /** What the dashboard asks of a running run, and the causes. */
  private static final List<String> LIVE =
      List.of(
          "findings",
          "incidents",
          "progress",
          "balance",
          "efficiency",
          "current",
          "unmatched",
          "functions",
          "call_paths",
          "ranks",
          "waits",
          "causes",
          "memory",
          "flame",
          "threads",
          "files",
          "gaps",
          "sizes",
          "injection_spread",
          "axis",
          "matrix",
          "matrix_links");

  private static final List<String> TOTALS =
      List.of(
          "progress",
          "incidents",
          "balance",
          "efficiency",
          "throughput",
          "windows",
          "links",
          "waits",
          "link_waits",
          "functions",
          "call_paths",
          "ranks",
          "sizes");

  private static final long KEEP = 1_200_000;

  /** Pages that wait to be merged come and go. All rows of any one fact are ten times as much. */
  private static final long UNMERGED_BYTES = 200_000;

  /** Counts what is read from a store. */
  private record Counted(Partition store, AtomicLong bytes) implements Partition {
    @Override
    public byte[] get(byte[] key) {
      byte[] value = store.get(key);
      bytes.addAndGet(value == null ? 0 : value.length);
      return value;
    }

    @Override
    public void scan(byte[] prefix, BiPredicate<byte[], byte[]> visitor) {
      scan(prefix, prefix, visitor);
    }

    @Override
    public void scan(byte[] prefix, byte[] from, BiPredicate<byte[], byte[]> visitor) {
      store.scan(
          prefix,
          from,
          (key, value) -> bytes.addAndGet(value.length) > 0 && visitor.test(key, value));
    }

    static Runs runs(Replay replay, AtomicLong bytes) {
      List<Partition> stores =
          replay.runs().partitions().stream()
              .<Partition>map(store -> new Counted(store, bytes))
              .toList();
      return new Runs(() -> stores);
    }
  }

  @Test
  void liveQuestionsReadNoMoreOfARunTenTimesAsLong() {
    int few = 9000;
    int many = 10 * few;
    Map<Integer, Map<String, Long>> read = new HashMap<>();
    try (TopologyReplay replay = new TopologyReplay()) {
      AtomicLong bytes = new AtomicLong();
      Runs counted = Counted.runs(replay, bytes);
      IntConsumer ask =
          step -> {
            if (step % 3000 == 0) {
              housekeep(replay, 0);
            }
            if (step == few || step == many) {
              // Sums of the earlier causes are worked out once.
              Replay.rows(counted.open("ring"), "causes");
              outwaitSharedResults();
              for (String table : LIVE) {
                bytes.set(0);

                Replay.rows(counted.open("ring"), table);

                read.computeIfAbsent(step, first -> new HashMap<>()).put(table, bytes.get());
              }
            }
          };
      new HaloRing(many, rank -> true, ask).feed("ring", Source.ONLY, replay, 4000);
    }
    for (String table : LIVE) {
      assertThat(read.get(many).get(table))
          .as(table)
          .isLessThan(2 * read.get(few).get(table) + UNMERGED_BYTES);
    }
  }

  @Test
  void keepsTotalsExactAndSaysWhatIsDropped() {
    int steps = 12_000;
    try (TopologyReplay kept = new TopologyReplay(2, 0, RunKeeper.MOST_WAITING);
        Replay whole = new Replay()) {
      List<Long> sizes = new ArrayList<>();
      HaloRing ring =
          new HaloRing(
              steps,
              rank -> true,
              step -> {
                if (step % 500 == 0) {
                  housekeep(kept, KEEP);
                  sizes.add(storedBytes(kept));
                }
              });
      ring.feed("ring", Source.ONLY, kept, 500);
      new HaloRing(steps, rank -> true, step -> {})
          .feed("ring", Source.ONLY, whole, RunOptions.BATCH_ROWS);
      RunView run = kept.ended("ring");
      RunView all = whole.ended("ring");

      assertThat(run.detailFrom()).isBetween(steps / 2 * HaloRing.STEP_NS, run.end());
      assertThat(waited(run)).isEqualTo(ring.waitedNs());
      assertThat(Summary.of(run).bytes()).isEqualTo(HaloRing.BYTES * HaloRing.RANKS * steps);
      TOTALS.forEach(
          table -> assertThat(Replay.csv(run, table)).as(table).isEqualTo(Replay.csv(all, table)));

      String from = "from=" + Summary.of(run).detailFromS();
      for (String table : List.of("messages", "states", "causes")) {
        assertThatThrownBy(() -> Replay.csv(run, table))
            .isInstanceOf(DetailDroppedException.class)
            .hasMessageContaining("--keep");
        assertThat(Replay.csv(run, table, from)).as(table).isEqualTo(Replay.csv(all, table, from));
      }
      assertThat(Replay.lines(run, "findings", "kind")).contains("late_sender", "not_checked");

      Map<String, byte[]> topic = new HashMap<>();
      kept.published(Replay.CLUSTER.topics().messages())
          .forEach(record -> topic.put(record.key, record.value));
      assertThat(topic.values().stream().filter(Objects::nonNull).count())
          .isBetween(1L, topic.size() / 4L);
      assertThat(sizes).allMatch(size -> size < 2 * KEEP);
    }
  }

  @Test
  void storesTheWaitsOfSeveralSourcesUnderTheRightNames() {
    int steps = 3000;
    try (TopologyReplay kept = new TopologyReplay();
        Replay whole = new Replay()) {
      for (Replay replay : List.of(kept, whole)) {
        new HaloRing(steps, rank -> rank % 2 == 0, step -> {})
            .feed("ring", new Source("b", 2), replay, 500);
        new HaloRing(steps, rank -> rank % 2 == 1, step -> {})
            .feed("ring", new Source("a", 2), replay, 500);
      }
      kept.ended("ring");
      housekeep(kept, KEEP);
      RunView run = kept.ended("ring");
      assertThat(run.hasDropped()).isTrue();
      assertThat(Replay.csv(run, "link_waits"))
          .isEqualTo(Replay.csv(whole.ended("ring"), "link_waits"));
    }
  }

  @Test
  void worksFindingsOutOnceForAllWhoAsk() {
    try (Replay replay = new Replay()) {
      new HaloRing(
              200,
              rank -> true,
              step -> {
                if (step == 200) {
                  RunView one = replay.runs().open("ring");
                  RunView other = replay.runs().open("ring");
                  assertThat(Findings.of(one)).isNotEmpty().isSameAs(Findings.of(other));
                }
              })
          .feed("ring", Source.ONLY, replay, 100);
    }
  }

  /** Otherwise a question could be answered from memory at one length and not at the other. */
  private static void outwaitSharedResults() {
    assertThatNoException().isThrownBy(() -> Thread.sleep(1100));
  }

  private static void housekeep(TopologyReplay replay, long keep) {
    replay.trim(keep);
    IntStream.range(0, 8).forEach(second -> replay.tick());
  }

  private static long storedBytes(Replay replay) {
    AtomicLong bytes = new AtomicLong();
    replay
        .runs()
        .partitions()
        .forEach(
            store ->
                store.scan(
                    new byte[0], (key, value) -> bytes.addAndGet(key.length + value.length) > 0));
    return bytes.get();
  }

  private static long waited(RunView run) {
    long[] sum = {0};
    LinkWaits.forEach(run, Query.ALL, link -> sum[0] += link.time());
    return sum[0];
  }
}
