package io.echogram.cli;

import static io.echogram.testsupport.Fixtures.sample;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.echogram.analysis.run.RunView;
import io.echogram.analysis.run.Summary;
import io.echogram.ingest.record.BatchSink;
import io.echogram.ingest.record.NameTakenException;
import io.echogram.processor.store.Partition;
import io.echogram.schemas.avro.Action;
import io.echogram.schemas.avro.EventBatch;
import io.echogram.schemas.avro.RunState;
import io.echogram.schemas.avro.Section;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What holds in both hosts: on Kafka Streams, and in a temporary file. */
abstract class HostContract<R extends Replay> {
  static final Path MIXED = sample("mixed.trace");

  /** Of two partitions. */
  final R replay;

  HostContract(R replay) {
    this.replay = replay;
  }

  /** Sends one stretch, which the host must say that it cannot use. */
  abstract void sendUnusable(List<EventBatch> stretch);

  @AfterEach
  void close() {
    replay.close();
  }

  @Test
  void aSampleGivesWhatItsProgramPrinted() throws IOException {
    RunView run = replay.load("run", Replay.trace(MIXED));

    // Sender, receiver, bytes, sent, received, and 1 where SimGrid recorded the receive.
    List<String> truth =
        Files.readAllLines(sample("mixed.truth")).stream()
            .filter(line -> line.endsWith(",1"))
            .map(line -> line.substring(0, line.length() - 2))
            .toList();
    assertThat(Replay.lines(run, "messages", "sender", "receiver", "bytes", "sent_s", "received_s"))
        .isNotEmpty()
        .containsExactlyInAnyOrderElementsOf(truth);
    assertThat(Summary.of(run).status()).isEqualTo("complete");
  }

  @Test
  void batchesThatComeTwiceCountOnce() {
    List<List<EventBatch>> stretches = cut(MIXED, 100, BatchSink.History.NONE);

    stretches.subList(0, 5).forEach(replay::send);
    stretches.forEach(replay::send);
    stretches.forEach(replay::send);

    assertSameAsUndisturbed();
  }

  @Test
  void aRunResumesWhereItStoppedThoughBatchesAreCutElsewhere() {
    cut(MIXED, 37, BatchSink.History.NONE).subList(0, 9).forEach(replay::send);
    assertThat(Summary.of(replay.runs().open("run")).status()).isEqualTo("running");

    cut(MIXED, 100, history()).forEach(replay::send);

    assertSameAsUndisturbed();
  }

  @Test
  void aDifferentTraceIsRefusedByIngestAndByTheProcessor() {
    cut(MIXED, 100, BatchSink.History.NONE).subList(0, 3).forEach(replay::send);

    assertThatThrownBy(() -> cut(sample("halo.trace"), 100, history()))
        .isInstanceOf(NameTakenException.class);
    sendUnusable(cut(sample("halo.trace"), 100, BatchSink.History.NONE).get(9));

    cut(MIXED, 100, history()).forEach(replay::send);
    assertSameAsUndisturbed();
  }

  @Test
  void aDamagedBatchLeavesNothingInTheStore() {
    List<List<EventBatch>> stretches = cut(MIXED, 100, BatchSink.History.NONE);
    List<EventBatch> damaged = cut(MIXED, 100, BatchSink.History.NONE).get(2);
    Section broken = new Section(0, ByteBuffer.wrap(new byte[] {16, 90, 1}));
    damaged.forEach(batch -> batch.setSections(List.of(broken)));

    stretches.subList(0, 2).forEach(replay::send);
    sendUnusable(damaged);
    stretches.subList(2, stretches.size()).forEach(replay::send);

    assertSameAsUndisturbed();
  }

  @Test
  void deletingARunLeavesNothingInTheStoreAndSparesTheOthers() {
    Map<String, String> kept = Replay.allTables(replay.load("run-to-keep", Replay.trace(MIXED)));
    int keys = storedKeys();
    replay.load("run", Replay.trace(sample("halo.trace")));

    delete();

    assertThat(storedKeys()).isEqualTo(keys);
    assertThat(Replay.allTables(replay.runs().open("run-to-keep"))).isEqualTo(kept);
    replay.load("run", Replay.trace(MIXED));
    assertSameAsUndisturbed();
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

  void delete() {
    EventBatch order = cut(MIXED, 100, BatchSink.History.NONE).get(0).get(0);
    order.setAction(Action.DELETE);
    replay.send(List.of(order, order));
  }

  static List<List<EventBatch>> cut(Path trace, int batchRows, BatchSink.History history) {
    List<List<EventBatch>> stretches = new ArrayList<>();
    Replay.trace(trace).read("run", new Tap(2, history, stretches::add), batchRows);
    return stretches;
  }

  void assertSameAsUndisturbed() {
    RunView run = replay.runs().open("run");
    try (Replay undisturbed = new Replay()) {
      RunView expected = undisturbed.load("run", Replay.trace(MIXED));
      assertThat(Summary.of(run)).isEqualTo(Summary.of(expected));
      assertThat(Replay.allTables(run)).isEqualTo(Replay.allTables(expected));
    }
  }

  private BatchSink.History history() {
    RunState state = replay.runs().open("run").state();
    return new BatchSink.History(
        List.of(new BatchSink.Checkpoint(state.getPosition(), state.getDigest(), false)),
        state.getPosition());
  }

  private int storedKeys() {
    List<byte[]> keys = new ArrayList<>();
    for (Partition partition : replay.runs().partitions()) {
      partition.scan(new byte[] {0}, (key, value) -> keys.add(key));
      partition.scan(new byte[] {1}, (key, value) -> keys.add(key));
    }
    return keys.size();
  }
}
