package io.echogram.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.echogram.analysis.check.Findings;
import io.echogram.analysis.run.RunView;
import io.echogram.analysis.run.Summary;
import io.echogram.cli.load.FileBatchSink;
import io.echogram.processor.core.RunKeeper;
import io.echogram.processor.file.FileHost;
import io.echogram.schemas.avro.EventBatch;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The contract in a temporary file, and that host's use from several threads. */
class FileHostTest extends HostContract<Replay> {
  FileHostTest() {
    super(new Replay(2, 100, 1000));
  }

  @Override
  void sendUnusable(List<EventBatch> stretch) {
    assertThatThrownBy(() -> replay.send(stretch))
        .hasCauseInstanceOf(RunKeeper.DamagedBatchException.class);
  }

  @Test
  void severalThreadsFeedRunsWhileAnotherReadsTheirFindings(@TempDir Path folder)
      throws IOException {
    List<Integer> rankCounts = List.of(4, 6, 8);
    CountDownLatch allSeenRunning = new CountDownLatch(1);
    try (FileHost host = new FileHost(16)) {
      List<CompletableFuture<?>> feeds = new ArrayList<>();
      for (int ranks : rankCounts) {
        Path trace = RingTrace.write(folder.resolve(ranks + ".trace"), ranks, 1000);
        Tap batchSink = Tap.behind(new FileBatchSink(host), awaiting(allSeenRunning));
        feeds.add(
            CompletableFuture.runAsync(
                () -> Replay.trace(trace).read("ring" + ranks, batchSink, 200),
                task -> new Thread(task).start()));
      }

      while (!feeds.stream().allMatch(CompletableFuture::isDone)) {
        List<RunView> runs = host.runs().all();
        runs.forEach(Findings::of);
        if (runs.stream().filter(RunView::isRunning).count() == rankCounts.size()) {
          allSeenRunning.countDown();
        }
        feeds.forEach(feed -> feed.getNow(null));
      }

      feeds.forEach(CompletableFuture::join);
      for (int ranks : rankCounts) {
        RunView run = host.runs().open("ring" + ranks);
        assertThat(Summary.of(run).status()).isEqualTo("complete");
        assertThat(Replay.rows(run, "messages")).hasSize(2 * ranks * 1000);
      }
    }
  }

  private static Runnable awaiting(CountDownLatch until) {
    return () -> {
      try {
        until.await();
      } catch (InterruptedException e) {
        throw new AssertionError(e);
      }
    };
  }
}
