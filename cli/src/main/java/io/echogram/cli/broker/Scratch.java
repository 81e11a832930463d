package io.echogram.cli.broker;

import io.echogram.processor.Pipeline;
import io.echogram.processor.PipelineSettings;
import io.echogram.schemas.wire.BuiltInRegistry;
import io.echogram.schemas.wire.Cluster;
import io.echogram.schemas.wire.Topics;
import io.echogram.server.Json;
import io.echogram.server.Tables;
import io.echogram.server.report.Report;
import io.echogram.server.runs.Overview;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.apache.kafka.common.utils.Utils;
import org.apache.kafka.common.utils.internals.Exit;
import org.apache.kafka.streams.StreamsConfig;
import org.jspecify.annotations.Nullable;
import org.rocksdb.RocksDB;

/**
 * A broker and a processor in a temporary folder, for the commands that leave only their results.
 * They are never shut down, which would take longer than many an analysis: the folder is deleted
 * under them when the process exits.
 */
public final class Scratch {
  /** One thread does the work, so more would only cost time at the start. */
  public static final int PARTITIONS = 1;

  private static final int LONGEST_START_S = 5;

  /**
   * Nobody reads the results before the end, and Kafka's cost is by the request. Nothing may time
   * out while the process is suspended, since no changelog could bring the store back.
   */
  private static final Map<String, Object> UNHURRIED =
      Map.of(
          "commit.interval.ms",
          10_000,
          "producer.linger.ms",
          10_000,
          "consumer.heartbeat.interval.ms",
          3000,
          "consumer.session.timeout.ms",
          EmbeddedBroker.LONGEST_TIMEOUT_MS,
          "consumer.max.poll.interval.ms",
          EmbeddedBroker.LONGEST_TIMEOUT_MS,
          "producer.transaction.timeout.ms",
          EmbeddedBroker.LONGEST_TIMEOUT_MS,
          "producer.max.block.ms",
          EmbeddedBroker.LONGEST_TIMEOUT_MS);

  private static @Nullable Path made;

  private Scratch() {}

  /** The temporary folder, which goes when the process exits if the pipeline has been started. */
  public static synchronized Path folder() {
    try {
      made = made != null ? made : Files.createTempDirectory("echogram-");
      return made;
    } catch (IOException e) {
      throw new UncheckedIOException("cannot make a temporary folder", e);
    }
  }

  /** Starts them in the background. The future completes when they can be sent to. */
  public static CompletableFuture<Pipeline> start() {
    Path folder = folder();
    DataFolder data = DataFolder.open(folder);
    ThreadGroup threads = new ThreadGroup("scratch");
    CompletableFuture<Void> settled = new CompletableFuture<>();
    Runtime.getRuntime()
        .addShutdownHook(
            new Thread(
                () -> {
                  // A broker that is still starting would make its folder anew after the deletion.
                  settled.completeOnTimeout(null, LONGEST_START_S, TimeUnit.SECONDS).join();
                  discard(folder, data, threads);
                }));
    FatalErrors.watch(
        folder, "make room, or name another folder in ECHOGRAM_JAVA_OPTS=-Djava.io.tmpdir=DIR");
    PipelineSettings settings =
        new PipelineSettings(data.state(), PARTITIONS, 1, UNHURRIED, null, null);
    return CompletableFuture.supplyAsync(
        () -> {
          try {
            return EmbeddedPipeline.start(data, 0, null, Scratch::cluster, settings).pipeline();
          } finally {
            settled.complete(null);
          }
        },
        task -> new Thread(threads, task, "echogram-start").start());
  }

  /** Loads what comes later, while waiting for the broker or the processor leaves a core idle. */
  public static void useTheWait() {
    StreamsConfig.configDef();
    RocksDB.loadLibrary();
    Json.MAPPER.writerFor(Overview.class);
    Tables.named("links");
    Report.prepare();
  }

  private static Cluster cluster(String address) {
    return new Cluster(
        address,
        Map.of("delivery.timeout.ms", Integer.toString(EmbeddedBroker.LONGEST_TIMEOUT_MS)),
        new Topics(Topics.DEFAULT_PREFIX),
        new BuiltInRegistry());
  }

  private static void discard(Path folder, DataFolder data, ThreadGroup threads) {
    // A broker that loses its folder halts the process, with a status of its own.
    Exit.Procedure ignore =
        (status, message) -> {
          while (true) {
            LockSupport.park();
          }
        };
    Exit.setHaltProcedure(ignore);
    Exit.setExitProcedure(ignore);
    // One that is still starting can add files meanwhile.
    for (int tries = 0; tries < 5 && Files.exists(folder); tries++) {
      try {
        data.close();
        Utils.delete(folder.toFile());
      } catch (IOException e) {
        LockSupport.parkNanos(1_000_000);
      }
    }
    wakeSelectors(threads);
  }

  /**
   * Java's exit would wait 0.3 s for them to leave their system call. The stream thread is left
   * alone: it would close its store, and RocksDB aborts a process that exits meanwhile. Kafka has
   * no call that wakes them without shutting down, and only their names tell them apart.
   */
  private static void wakeSelectors(ThreadGroup threads) {
    Thread.getAllStackTraces()
        .forEach(
            (thread, stack) -> {
              if (threads.equals(thread.getThreadGroup())
                  && stack.length > 0
                  && stack[0].getClassName().startsWith("sun.nio.ch.")
                  && !thread
                      .getName()
                      .matches(".*(StreamThread|StateUpdater)-\\d+|.*heartbeat-thread.*")) {
                thread.interrupt();
              }
            });
  }
}
