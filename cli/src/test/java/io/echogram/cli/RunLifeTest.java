package io.echogram.cli;

import static io.echogram.testsupport.Fixtures.sample;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.echogram.analysis.run.RunView;
import io.echogram.analysis.run.Summary;
import io.echogram.cli.load.Trace;
import io.echogram.ingest.record.NameTakenException;
import io.echogram.ingest.record.Outlet;
import io.echogram.processor.store.Partition;
import io.echogram.schemas.avro.Action;
import io.echogram.schemas.avro.EventBatch;
import io.echogram.schemas.avro.LinkWindow;
import io.echogram.schemas.avro.MessageBatch;
import io.echogram.schemas.avro.Phase;
import io.echogram.schemas.avro.RunState;
import io.echogram.schemas.avro.RunStatus;
import io.echogram.schemas.avro.Section;
import io.echogram.schemas.rows.Layout;
import io.echogram.schemas.rows.Packing;
import io.echogram.schemas.wire.AvroCodec;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What the topology does with repeats, strangers, damage and deletion, and what it publishes. */
class RunLifeTest {
  private static final Path MIXED = sample("mixed.trace");
  private static final AvroCodec<LinkWindow> WINDOWS = Replay.CLUSTER.codec(LinkWindow::new, "");

  private final Replay replay = new Replay(2, 100, 1000);

  @AfterEach
  void close() {
    replay.close();
  }

  @Test
  void batchesThatComeTwiceCountOnce() {
    List<List<EventBatch>> stretches = cut(MIXED, 100, Outlet.History.NONE);

    stretches.subList(0, 5).forEach(replay::send);
    stretches.forEach(replay::send);
    stretches.forEach(replay::send);

    assertSameAsUndisturbed();
  }

  @Test
  void aRunResumesWhereItStoppedThoughBatchesAreCutElsewhere() {
    cut(MIXED, 37, Outlet.History.NONE).subList(0, 9).forEach(replay::send);
    assertThat(Summary.of(replay.runs().open("run")).status()).isEqualTo("running");

    cut(MIXED, 100, history()).forEach(replay::send);

    assertSameAsUndisturbed();
  }

  @Test
  void aDifferentTraceIsRefusedByIngestAndByTheProcessor() {
    cut(MIXED, 100, Outlet.History.NONE).subList(0, 3).forEach(replay::send);

    assertThatThrownBy(() -> cut(sample("halo.trace"), 100, history()))
        .isInstanceOf(NameTakenException.class);
    cut(sample("halo.trace"), 100, Outlet.History.NONE).forEach(replay::send);
    AvroCodec<RunStatus> statuses = Replay.CLUSTER.codec(RunStatus::new, "");
    assertThat(statuses.decode(latest("echogram.runs").get("run/refused")).getPhase())
        .isEqualTo(Phase.REFUSED);

    cut(MIXED, 100, history()).forEach(replay::send);
    assertSameAsUndisturbed();
  }

  @Test
  void foreignAndDamagedRecordsAreSetAsideAndStopNothing() {
    List<List<EventBatch>> stretches = cut(MIXED, 100, Outlet.History.NONE);
    List<EventBatch> damaged = cut(MIXED, 100, Outlet.History.NONE).get(2);
    damaged.forEach(
        batch ->
            batch.setSections(List.of(new Section(0, ByteBuffer.wrap(new byte[] {16, 90, 1})))));

    stretches.subList(0, 2).forEach(replay::send);
    replay.pipe(0, new byte[] {'h', 'i'});
    replay.pipe(
        1, new byte[] {0, 0, 0, 0, 1, (byte) 0xFE, (byte) 0xFF, (byte) 0xFF, (byte) 0xFF, 0x07});
    replay.pipe(1, new byte[] {0, 0, 0, 0, 99, 0});
    replay.send(damaged);
    stretches.subList(2, stretches.size()).forEach(replay::send);

    assertThat(replay.runs().rejectedRecords()).isEqualTo(5);
    assertThat(replay.published("echogram.rejected")).hasSize(5);
    assertSameAsUndisturbed();
  }

  @Test
  void lateMessagesCorrectTheWindowsThatWerePublished(@TempDir Path folder) throws IOException {
    Random random = new Random(3);
    MadeTrace made = MadeTrace.random(random, 500, 1_000_000);
    Trace trace =
        Replay.trace(made.write(folder.resolve("unsorted.trace"), random), "--window=100us");

    for (List<EventBatch> stretch : Tap.stretches(trace, "run", 2, 50)) {
      replay.send(stretch);
      replay.tick();
    }

    Map<String, Long> expected = new HashMap<>();
    made.messages()
        .forEach(
            each ->
                expected.merge(
                    each.received() / 100_000 + each.sender() + each.receiver(),
                    each.bytes(),
                    Long::sum));
    Map<String, Long> published = new HashMap<>();
    latest("echogram.windows").values().stream()
        .map(WINDOWS::decode)
        .forEach(
            row ->
                published.put(
                    Math.round(row.getWindowStartS() * 1e4) + row.getSender() + row.getReceiver(),
                    row.getBytes()));
    assertThat(published).isEqualTo(expected);
  }

  @Test
  void aWindowIsPublishedOnceAsSoonAsItCloses() {
    Trace trace = Replay.trace(sample("late_sender.trace"), "--window=100ms");
    List<String> early = new ArrayList<>();

    for (List<EventBatch> stretch : Tap.stretches(trace, "run", 2, 3)) {
      replay.published("echogram.windows").forEach(record -> early.add(record.key));
      replay.send(stretch);
      replay.tick();
    }

    assertThat(early).isNotEmpty();
    replay.published("echogram.windows").forEach(record -> early.add(record.key));
    assertThat(early)
        .doesNotHaveDuplicates()
        .hasSameSizeAs(Replay.rows(replay.runs().open("run"), "windows"));
  }

  @Test
  void deletingARunLeavesNothingInStoresOrTopicsAndSparesTheOthers() {
    replay.load("run-to-keep", Replay.trace(MIXED));
    Map<String, String> kept = Replay.allTables(replay.runs().open("run-to-keep"));
    int keys = storedKeys();
    List.of("echogram.windows", "echogram.messages", "echogram.runs").forEach(replay::published);
    replay.load("run", Replay.trace(sample("halo.trace")));

    EventBatch order = cut(MIXED, 100, Outlet.History.NONE).get(0).get(0);
    order.setAction(Action.DELETE);
    replay.send(List.of(order, order));
    replay.tick();

    assertThat(storedKeys()).isEqualTo(keys);
    for (String topic : List.of("echogram.windows", "echogram.messages", "echogram.runs")) {
      assertThat(latest(topic).values()).as(topic).isNotEmpty().containsOnlyNulls();
    }
    assertThat(Replay.allTables(replay.runs().open("run-to-keep"))).isEqualTo(kept);
    replay.load("run", Replay.trace(MIXED));
    assertSameAsUndisturbed();
  }

  @Test
  void theMessagesTopicHasEveryMessage(@TempDir Path folder) throws IOException {
    Random random = new Random(4);
    MadeTrace made = MadeTrace.random(random, 300, 1_000_000);
    replay.load(made.write(folder.resolve("made.trace"), random));

    List<MadeTrace.Sent> published = new ArrayList<>();
    for (byte[] value : latest("echogram.messages").values()) {
      MessageBatch batch = Replay.CLUSTER.codec(MessageBatch::new, "").decode(value);
      for (int i = 0; i < batch.getSender().size(); i++) {
        published.add(
            new MadeTrace.Sent(
                batch.getRanks().get(batch.getSender().get(i)),
                batch.getRanks().get(batch.getReceiver().get(i)),
                Math.round(batch.getSentS().get(i) * 1e9),
                Math.round(batch.getReceivedS().get(i) * 1e9),
                batch.getBytes().get(i)));
      }
    }
    assertThat(published).containsExactlyInAnyOrderElementsOf(made.messages());
  }

  @Test
  void aCutOffTraceGivesWhatItHasAndSaysWhere(@TempDir Path folder) throws IOException {
    String whole = Files.readString(sample("late_sender.trace"));
    String part = whole.substring(0, whole.lastIndexOf("\n16 ") + 8);

    Summary summary = Summary.of(replay.load(Files.writeString(folder.resolve("cut.trace"), part)));

    assertThat(summary.status()).isEqualTo("incomplete");
    assertThat(summary.messages())
        .isEqualTo(whole.lines().filter(line -> line.startsWith("16 ")).count() - 1);
    assertThat(summary.anomalies().get(0).firstPosition())
        .endsWith("cut.trace:" + part.lines().count());
  }

  @Test
  void aStretchEndsWhenOnePartitionsBatchIsFull() {
    List<List<EventBatch>> stretches = cut(sample("halo.trace"), 500, Outlet.History.NONE);

    // Definitions take room too, most of all in the first, and the last has what is left.
    assertThat(stretches.subList(1, stretches.size() - 1))
        .isNotEmpty()
        .allSatisfy(
            stretch ->
                assertThat(stretch.stream().mapToInt(RunLifeTest::rows).max().orElseThrow())
                    .isBetween(400, 510));
  }

  private static int rows(EventBatch batch) {
    return batch.getSections().stream()
        .filter(section -> !Layout.values()[section.getLayout()].isSnapshot())
        .mapToInt(section -> Packing.unpack(section.getRows().array(), 0).size())
        .sum();
  }

  private static List<List<EventBatch>> cut(Path trace, int batchRows, Outlet.History history) {
    List<List<EventBatch>> stretches = new ArrayList<>();
    Replay.trace(trace).read("run", new Tap(2, history, stretches::add), batchRows);
    return stretches;
  }

  private Outlet.History history() {
    RunState state = replay.runs().open("run").state();
    return new Outlet.History(
        List.of(new Outlet.Checkpoint(state.getPosition(), state.getDigest(), false)),
        state.getPosition());
  }

  /** The topic as compaction leaves it, tombstones included. */
  private Map<String, byte[]> latest(String topic) {
    Map<String, byte[]> latest = new HashMap<>();
    replay.published(topic).forEach(record -> latest.put(record.key, record.value));
    return latest;
  }

  private int storedKeys() {
    List<byte[]> keys = new ArrayList<>();
    for (Partition partition : replay.runs().partitions()) {
      partition.scan(new byte[] {0}, (key, value) -> keys.add(key));
      partition.scan(new byte[] {1}, (key, value) -> keys.add(key));
    }
    return keys.size();
  }

  private void assertSameAsUndisturbed() {
    RunView run = replay.runs().open("run");
    try (Replay undisturbed = new Replay()) {
      RunView expected = undisturbed.load("run", Replay.trace(MIXED));
      assertThat(Summary.of(run)).isEqualTo(Summary.of(expected));
      assertThat(Replay.allTables(run)).isEqualTo(Replay.allTables(expected));
    }
  }
}
