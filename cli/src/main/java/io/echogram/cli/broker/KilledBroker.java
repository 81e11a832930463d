package io.echogram.cli.broker;

import com.yammer.metrics.core.Gauge;
import com.yammer.metrics.core.MetricName;
import com.yammer.metrics.core.MetricsRegistry;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Objects;
import java.util.Properties;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import kafka.server.KafkaConfig;
import kafka.server.KafkaRaftServer;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.utils.Time;
import org.apache.kafka.server.metrics.KafkaYammerMetrics;

/**
 * Lets the controller learn that a broker was killed, before the broker starts again.
 *
 * <p>The new broker would otherwise act as the old one until that times out, and try to finish its
 * last commit. When the topics then lose their leader, Kafka takes them for deleted and gives the
 * commit up. Its records stay undecided, and no processor ever gets past them.
 */
final class KilledBroker {
  private static final Duration PATIENCE = Duration.ofMinutes(2);

  /** No request asks a controller this. */
  private static final MetricName FENCED =
      KafkaYammerMetrics.getMetricName("kafka.controller", "KafkaController", "FencedBrokerCount");

  private KilledBroker() {}

  /** Whether it has had transactions, and was not shut down. */
  static boolean isIn(Path folder) {
    return Files.exists(folder.resolve("__transaction_state-0"))
        && !Files.exists(folder.resolve(".kafka_cleanshutdown"));
  }

  /** Runs the controller alone until it has given the broker up. */
  static void fence(Properties broker) {
    Properties settings = new Properties();
    settings.putAll(broker);
    settings.setProperty("process.roles", "controller");
    settings.setProperty(
        "listeners",
        Stream.of(broker.getProperty("listeners").split(","))
            .filter(listener -> listener.startsWith(EmbeddedBroker.CONTROLLER + ":"))
            .findFirst()
            .orElseThrow());
    settings.remove("advertised.listeners");
    settings.setProperty("broker.session.timeout.ms", "80");
    // Another broker in this process would keep the name for its own gauge.
    MetricsRegistry metrics = KafkaYammerMetrics.defaultRegistry();
    metrics.removeMetric(FENCED);
    KafkaRaftServer controller =
        new KafkaRaftServer(KafkaConfig.fromProps(settings, false), Time.SYSTEM);
    controller.startup();
    try {
      long deadline = System.nanoTime() + PATIENCE.toNanos();
      Gauge<?> fenced = (Gauge<?>) Objects.requireNonNull(metrics.allMetrics().get(FENCED));
      while (fenced.value().equals(0)) {
        if (System.nanoTime() > deadline) {
          throw new KafkaException(
              "Kafka did not recover from its last stop: try again, with --verbose");
        }
        LockSupport.parkNanos(10_000_000);
      }
    } finally {
      controller.shutdown();
      controller.awaitShutdown();
    }
  }
}
