package io.echogram.cli;

import static io.echogram.testsupport.Fixtures.sample;
import static org.assertj.core.api.Assertions.assertThat;

import io.echogram.cli.load.Trace;
import io.echogram.ingest.record.BatchSink;
import io.echogram.schemas.avro.EventBatch;
import io.echogram.schemas.avro.LinkWindow;
import io.echogram.schemas.avro.MessageBatch;
import io.echogram.schemas.avro.Phase;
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
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The contract on Kafka Streams, and what only the topology does: its topics. */
class TopologyHostTest extends HostContract<TopologyReplay> {
  private static final AvroCodec<LinkWindow> WINDOWS = Replay.CLUSTER.codec(LinkWindow::new, "");

  TopologyHostTest() {
    super(new TopologyReplay(2, 100, 1000));
  }

  @Override
  void sendUnusable(List<EventBatch> stretch) {
    replay.send(stretch);
    byte[] refusal = latest("echogram.runs").get("run/refused");
    if (refusal == null) {
      assertThat(replay.published("echogram.rejected")).hasSameSizeAs(stretch);
    } else {
      assertThat(Replay.CLUSTER.codec(RunStatus::new, "").decode(refusal).getPhase())
          .isEqualTo(Phase.REFUSED);
    }
  }

  @Test
  void foreignAndDamagedRecordsAreSetAsideAndStopNothing() {
    List<List<EventBatch>> stretches = cut(MIXED, 100, BatchSink.History.NONE);
    List<EventBatch> damaged = cut(MIXED, 100, BatchSink.History.NONE).get(2);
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

  /** The run grows a thousandfold after its first windows, so their width is outgrown. */
  @Test
  void withoutAWidthWindowsArePublishedLiveAndEndAsTheTable(@TempDir Path folder)
      throws IOException, InterruptedException {
    List<String> lines = new ArrayList<>();
    for (long time = 1000; time < 10_000_000_000L; time += time / 50) {
      for (String end :
          List.of("'send','rank':'a','peer':'b'", "'receive','rank':'b','peer':'a'")) {
        lines.add("{'type':%s,'time_ns':%d,'bytes':8}".formatted(end, time).replace('\'', '"'));
      }
    }
    Path trace = Files.write(folder.resolve("growing.jsonl"), lines);
    List<List<EventBatch>> stretches = Tap.stretches(Replay.trace(trace), "run", 2, 50);
    Map<String, LinkWindow> topic = new HashMap<>();
    Set<Double> widths = new HashSet<>();
    for (int at = 0; at < stretches.size(); at++) {
      Thread.sleep(at == 3 ? 2000 : 0);
      replay.send(stretches.get(at));
      replay.tick();
      latest("echogram.windows")
          .forEach(
              (key, value) ->
                  topic.compute(key, (same, old) -> value == null ? null : WINDOWS.decode(value)));
      List<Double> present =
          topic.values().stream()
              .map(row -> Math.rint((row.getWindowEndS() - row.getWindowStartS()) * 1e9))
              .distinct()
              .toList();
      assertThat(present).as("the widths in the topic").hasSizeLessThanOrEqualTo(1);
      widths.addAll(present);
    }

    assertThat(widths).hasSizeGreaterThan(2);
    assertThat(topic.values())
        .extracting(row -> Math.round(row.getWindowStartS() * 1e9) + ":" + row.getMessages())
        .containsExactlyInAnyOrderElementsOf(
            Replay.rows(replay.runs().open("run"), "windows").stream()
                .map(row -> row.nanos("window_start_s") + ":" + row.values().get("messages"))
                .toList());
  }

  @Test
  void deletingARunWithdrawsAllThatItPublished() {
    replay.load("run-to-keep", Replay.trace(MIXED));
    List.of("echogram.windows", "echogram.messages", "echogram.runs").forEach(replay::published);
    replay.load("run", Replay.trace(sample("halo.trace")));

    delete();
    replay.tick();

    for (String topic : List.of("echogram.windows", "echogram.messages", "echogram.runs")) {
      assertThat(latest(topic).values()).as(topic).isNotEmpty().containsOnlyNulls();
    }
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
  void aStretchEndsWhenOnePartitionsBatchIsFull() {
    List<List<EventBatch>> stretches = cut(sample("halo.trace"), 500, BatchSink.History.NONE);

    // Definitions take room too, most of all in the first, and the last has what is left.
    assertThat(stretches.subList(1, stretches.size() - 1))
        .isNotEmpty()
        .allSatisfy(
            stretch ->
                assertThat(stretch.stream().mapToInt(TopologyHostTest::rows).max().orElseThrow())
                    .isBetween(400, 510));
  }

  private static int rows(EventBatch batch) {
    return batch.getSections().stream()
        .filter(section -> !Layout.values()[section.getLayout()].isSnapshot())
        .mapToInt(section -> Packing.unpack(section.getRows().array(), 0).size())
        .sum();
  }

  /** The topic as compaction leaves it, tombstones included. */
  private Map<String, byte[]> latest(String topic) {
    Map<String, byte[]> latest = new HashMap<>();
    replay.published(topic).forEach(record -> latest.put(record.key, record.value));
    return latest;
  }
}
