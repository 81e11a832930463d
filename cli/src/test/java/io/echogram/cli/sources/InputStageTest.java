package io.echogram.cli.sources;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.echogram.analysis.check.Finding;
import io.echogram.analysis.check.Findings;
import io.echogram.analysis.run.RunView;
import io.echogram.analysis.run.Summary;
import io.echogram.cli.Replay;
import io.echogram.cli.TopologyReplay;
import io.echogram.processor.topology.RunTopology;
import io.echogram.schemas.avro.EventBatch;
import io.echogram.schemas.avro.EventType;
import io.echogram.schemas.avro.InputBatch;
import io.echogram.schemas.avro.InputEvent;
import io.echogram.schemas.wire.AvroCodec;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.streams.Topology;
import org.apache.kafka.streams.TopologyTestDriver;
import org.apache.kafka.streams.state.Stores;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The input topic's stage, with the rest of the topology behind it. */
class InputStageTest {
  private static final AvroCodec<InputBatch> INPUT = Replay.CLUSTER.codec(InputBatch::new, "");
  private static final AvroCodec<EventBatch> EVENTS = Replay.CLUSTER.codec(EventBatch::new, "");
  private final Replay replay = new TopologyReplay();
  private final TopologyTestDriver stage =
      new TopologyTestDriver(
          RunTopology.addInput(
              new Topology(),
              Replay.CLUSTER,
              Stores.inMemoryKeyValueStore(RunTopology.INPUT_STORE),
              replay.partitions()));
  private final List<String> rejected = new ArrayList<>();
  private Consumer<EventBatch> onItsWay = batch -> {};

  @AfterEach
  void close() {
    stage.close();
    replay.close();
  }

  @Test
  void batchesCountOnceWhateverTheirOrderAndRepeats() {
    IntStream.of(1, 0, 0, 3, 1, 2, 3, 0)
        .forEach(
            number -> {
              publish(batch("b", number, 3));
              publish(batch("a", 3 - number, 3));
            });
    RunView run = replay.ended("run");
    assertThat(Replay.lines(run, "links", "sender", "receiver", "messages", "bytes"))
        .containsExactly("a,b,4,400");
    assertThat(Summary.of(run).status()).isEqualTo("complete");
    assertThat(rejected).isEmpty();
  }

  @Test
  void aGapIsReportedAndTheRunGoesOn() {
    IntStream.range(0, 4).forEach(number -> publish(batch("a", number, 3)));
    IntStream.of(0, 2, 3).forEach(number -> publish(batch("b", number, 3)));
    assertThat(replay.runs().open("run").isRunning()).isTrue();
    stage.advanceWallClockTime(Duration.ofSeconds(6));
    forward();
    RunView run = replay.ended("run");
    assertThat(Summary.of(run).status()).isEqualTo("incomplete");
    assertThat(Summary.of(run).anomalies())
        .anyMatch(
            anomaly ->
                anomaly.kind().equals("missing_batch")
                    && anomaly.firstPosition().equals("source 'b', batch 1"));
    assertThat(Findings.of(run)).noneMatch(Finding::isError);
  }

  @Test
  void badRecordsAreSetAsideWithTheirCauseAndAGoodOneCanTakeTheirPlace() {
    publish(batch("a", 0, 1));
    publish(new byte[] {'h', 'i'});
    publish(withoutPeer(batch("a", 1, 1)));
    List.of(batch("a", 1, 1), batch("b", 0, 1), batch("b", 1, 1)).forEach(this::publish);
    assertThat(rejected).hasSize(2);
    assertThat(rejected.get(1)).contains("event 0", "'peer'");
    RunView run = replay.ended("run");
    assertThat(Replay.lines(run, "links", "messages", "bytes")).containsExactly("2,200");
    assertEnded("complete", "mended_batch", "source 'a', batch 1", "'peer'");
  }

  @Test
  void aProducerThatBeginsAgainWithOtherDataIsNotSpliced() {
    IntStream.range(0, 5).forEach(number -> publish(batch("b", number, 4)));
    IntStream.range(0, 3).forEach(number -> publish(batch("a", number, 4)));
    IntStream.range(0, 5).forEach(number -> publish(withOtherData(batch("a", number, 4))));

    assertEnded(
        "incomplete", "rejected_batch", "source 'a', batch 0", "a new run needs a new name");
    assertThat(Replay.lines(replay.runs().open("run"), "links", "messages", "bytes"))
        .containsExactly("3,300");
    assertThat(rejected).hasSize(5);
  }

  @Test
  void aSecondExecutionShowsOnAWholeRunAndLeavesItWhole() {
    List.of(batch("a", 0, 0), batch("b", 0, 0)).forEach(this::publish);
    IntStream.range(0, 3).forEach(number -> publish(withOtherData(batch("a", number, 2))));

    assertEnded("complete", "name_reused", "source 'a', batch 0", "a new run needs a new name");
    assertThat(Replay.lines(replay.runs().open("run"), "links", "bytes")).containsExactly("100");
  }

  @ParameterizedTest
  @ValueSource(strings = {"a0 b0 a1 b1", "a0 a1 b0 b1"})
  void aWriterTooManyShowsOnTheRun(String order) {
    for (String each : order.split(" ")) {
      InputBatch batch = batch(each.substring(0, 1), each.charAt(1) - '0', 1);
      batch.setSources(1);
      publish(batch);
      // An answer that was worked out for the finished run must not outlive the news.
      Findings.of(replay.runs().open("run"));
    }
    assertEnded("incomplete", "stray_batch", "source 'b'", "there are 1");
    assertThat(Findings.of(replay.runs().open("run"))).noneMatch(Finding::isError);
  }

  @Test
  void aBatchAfterTheLastShowsOnTheRun() {
    List.of(batch("a", 0, 0), batch("a", 1, 1), batch("b", 0, 0)).forEach(this::publish);
    assertEnded("incomplete", "stray_batch", "source 'a', batch 1", "the source has ended");
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 1, 2})
  void aBadEventInAnyBatchEndsTheRunAsIncomplete(int bad) {
    for (int number = 0; number <= 2; number++) {
      publish(number == bad ? withoutPeer(batch("a", number, 2)) : batch("a", number, 2));
      publish(batch("b", number, 2));
    }
    stage.advanceWallClockTime(Duration.ofSeconds(6));
    forward();

    assertEnded("incomplete", "rejected_batch", "source 'a', batch " + bad, "'peer'");
    assertThat(Replay.lines(replay.runs().open("run"), "links", "messages")).containsExactly("2");
  }

  private void assertEnded(String status, String kind, String position, String reason) {
    Summary summary = Summary.of(replay.runs().open("run"));
    assertThat(summary.status()).isEqualTo(status);
    assertThat(summary.anomalies())
        .filteredOn(anomaly -> anomaly.kind().equals(kind))
        .singleElement()
        .satisfies(
            anomaly -> {
              assertThat(anomaly.firstPosition()).isEqualTo(position);
              assertThat(anomaly.detail()).contains(reason);
            });
  }

  private static InputBatch withoutPeer(InputBatch batch) {
    batch.getEvents().get(0).setPeer(null);
    return batch;
  }

  private static InputBatch withOtherData(InputBatch batch) {
    batch.getEvents().get(0).setBytes(1L);
    return batch;
  }

  @Test
  void aSourceThatAnEarlierReleaseBeganGoesOn() {
    onItsWay =
        batch -> {
          batch.setFromPosition(0);
          batch.setToPosition(3);
          batch.setFromDigest(0);
          batch.setToDigest(0x1234_5678_9ABC_DEF0L);
        };
    List.of(batch("a", 0, 2), batch("b", 0, 2)).forEach(this::publish);
    onItsWay = batch -> {};

    List.of(batch("a", 1, 2), batch("b", 1, 2), batch("a", 2, 2), batch("b", 2, 2))
        .forEach(this::publish);

    assertThat(Replay.lines(replay.ended("run"), "links", "messages", "bytes"))
        .containsExactly("3,300");
  }

  /** In each batch the rank a sends, or the rank b receives. */
  private static InputBatch batch(String rank, int number, int last) {
    boolean sends = rank.equals("a");
    InputEvent end =
        InputEvent.newBuilder()
            .setType(sends ? EventType.send : EventType.receive)
            .setTimeNs(number * 1000L + (sends ? 0 : 10))
            .setRank(rank)
            .setPeer(sends ? "b" : "a")
            .setBytes(100L)
            .build();
    return new InputBatch("run", rank, 2, (long) number, number == last, List.of(end));
  }

  private void publish(InputBatch batch) {
    publish(INPUT.encode(batch));
  }

  private void publish(byte[] value) {
    stage
        .createInputTopic(
            Replay.CLUSTER.topics().input(), new ByteArraySerializer(), new ByteArraySerializer())
        .pipeInput(value);
    forward();
  }

  private void forward() {
    for (var record :
        stage
            .createOutputTopic(
                Replay.CLUSTER.topics().events(),
                new StringDeserializer(),
                new ByteArrayDeserializer())
            .readRecordsToList()) {
      var reason = record.headers().lastHeader("reason");
      if (reason == null) {
        EventBatch batch = EVENTS.decode(record.value());
        onItsWay.accept(batch);
        replay.pipe(Integer.parseInt(record.key()), EVENTS.encode(batch));
      } else {
        rejected.add(new String(reason.value(), UTF_8));
      }
    }
  }
}
