package io.echogram.server.report;

import io.echogram.analysis.run.RunView;
import io.echogram.schemas.avro.RunState;
import io.echogram.schemas.avro.TraitKind;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.ForkJoinTask;
import java.util.stream.Stream;

/** Works out a finished run's tables on as many cores as a third of the heap has room for. */
final class TableThreads {
  // About what one analysis needs at most.
  private static final long LEAST_BYTES = 32 << 20;
  private static final long RANK_BYTES = 4096;
  private static final long LINK_BYTES = 256;
  private static final long SITE_BYTES = 512;
  private static final long CHARACTER_BYTES = 8;

  private TableThreads() {}

  /** The work is begun in its order. */
  static void run(RunView run, Stream<Runnable> work) {
    Runtime java = Runtime.getRuntime();
    int threads =
        threads(
            run.catalog().count(TraitKind.RANK),
            run.total(RunState::getMessages),
            run.catalog().sites().stream()
                .mapToLong(site -> SITE_BYTES + CHARACTER_BYTES * site.getFunction().length())
                .sum(),
            java.maxMemory(),
            java.availableProcessors());
    if (run.isRunning() || threads == 1) {
      work.forEach(Runnable::run);
      return;
    }
    ForkJoinPool pool = new ForkJoinPool(threads);
    try {
      work.map(pool::submit).toList().forEach(ForkJoinTask::join);
    } finally {
      pool.shutdown();
    }
  }

  static int threads(long ranks, long messages, long siteBytes, long heapBytes, int cores) {
    long each =
        LEAST_BYTES
            + siteBytes
            + ranks * RANK_BYTES
            + Math.min(ranks * ranks, messages) * LINK_BYTES;
    return (int) Math.max(1, Math.min(cores, heapBytes / 3 / each));
  }
}
