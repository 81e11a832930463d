package io.echogram.cli.broker;

import io.echogram.processor.Pipeline;
import io.echogram.processor.PipelineSettings;
import io.echogram.schemas.wire.Cluster;
import java.util.Map;
import java.util.function.Function;
import org.apache.kafka.streams.StreamsConfig;
import org.jspecify.annotations.Nullable;

/** The embedded broker with one processor on it. */
public record EmbeddedPipeline(EmbeddedBroker broker, Pipeline pipeline) implements AutoCloseable {
  /** On loopback, waiting before a retry only makes the start slower. */
  private static final Map<String, Object> IMPATIENT =
      Map.of(
          "retry.backoff.ms",
          10,
          "reconnect.backoff.ms",
          10,
          // The thread that sends heartbeats wakes this often.
          "consumer.retry.backoff.ms",
          40,
          // After a kill, the same name takes the dead member's place without waiting it out.
          "consumer.group.instance.id",
          "embedded",
          // The broker is down whenever the stores are, so they miss nothing.
          StreamsConfig.STATE_CLEANUP_DIR_MAX_AGE_MS_CONFIG,
          -1L);

  /**
   * Returns when the broker is up; the pipeline may still be starting.
   *
   * @param login null to let anyone in
   * @param cluster makes the cluster from the broker's address
   */
  public static EmbeddedPipeline start(
      DataFolder folder,
      int port,
      @Nullable Login login,
      Function<String, Cluster> cluster,
      PipelineSettings settings) {
    EmbeddedBroker broker = EmbeddedBroker.start(folder.kafka(), port, login);
    try {
      return new EmbeddedPipeline(
          broker,
          Pipeline.start(
              broker.direct(cluster.apply(broker.address())), settings.withDefaults(IMPATIENT)));
    } catch (RuntimeException e) {
      broker.close();
      throw e;
    }
  }

  @Override
  public void close() {
    pipeline.close();
    broker.close();
  }
}
