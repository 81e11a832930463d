package io.echogram.cli.load;

import io.echogram.schemas.avro.Action;
import io.echogram.schemas.avro.EventBatch;
import java.util.List;
import me.tongfei.progressbar.ConsoleProgressBarConsumer;
import me.tongfei.progressbar.ProgressBar;
import me.tongfei.progressbar.ProgressBarBuilder;
import me.tongfei.progressbar.ProgressBarStyle;
import org.jspecify.annotations.Nullable;

/** Shows a progress bar on a terminal while batches pass through. A one-batch trace gets none. */
final class ShownProgress implements AutoCloseable {
  /** Java cannot tell whether standard error is a terminal, so the launcher says. */
  private static final boolean TERMINAL = Boolean.getBoolean("echogram.terminal");

  private final String run;
  private @Nullable ProgressBar bar;

  ShownProgress(String run) {
    this.run = run;
  }

  void see(List<EventBatch> batches) {
    EventBatch batch = batches.get(0);
    Double progress = batch.getProgress();
    if (bar == null && TERMINAL && progress != null && batch.getAction() == Action.APPEND) {
      bar =
          new ProgressBarBuilder()
              .setTaskName("Reading " + run)
              .setInitialMax(100)
              .setStyle(ProgressBarStyle.ASCII)
              .setUpdateIntervalMillis(200)
              .setConsumer(new ConsoleProgressBarConsumer(System.err, 79))
              .clearDisplayOnFinish()
              .build();
    }
    if (bar != null && progress != null) {
      bar.stepTo(Math.round(100 * progress));
    }
  }

  @Override
  public void close() {
    if (bar != null) {
      bar.close();
    }
  }
}
