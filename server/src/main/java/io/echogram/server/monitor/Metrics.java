package io.echogram.server.monitor;

import io.echogram.processor.Pipeline;
import io.echogram.server.runs.Overviews;
import io.micrometer.core.instrument.Tags;
import io.micrometer.core.instrument.binder.jvm.JvmMemoryMetrics;
import io.micrometer.core.instrument.binder.kafka.KafkaStreamsMetrics;
import io.micrometer.core.instrument.config.MeterFilter;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.time.Duration;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;
import org.apache.kafka.streams.KafkaStreams;

/**
 * A pipeline's figures for Prometheus. Each scrape fills a registry of its own, so nothing runs
 * between scrapes, and no series outlives its run or its task.
 */
public final class Metrics {
  public static final String MEDIA_TYPE = "text/plain; version=0.0.4; charset=utf-8";

  /** Well inside Prometheus's default timeout of 10 s. */
  private static final Duration PATIENCE = Duration.ofSeconds(2);

  /**
   * Kafka has hundreds of figures, many with names that Prometheus's rules forbid. Naming those
   * that are kept also keeps a new version of Kafka from adding such a name.
   */
  private static final Pattern KAFKA_FIGURES =
      Pattern.compile(
          """
          kafka_(
            stream_(alive|failed)_stream_threads
          | stream_thread_(commit|poll|process|punctuate)_(total|ratio|latency_avg|latency_max)
          | stream_task_(dropped_records|restore)_total
          | stream_topic_(bytes|records)_(consumed|produced)_total
          | stream_state_(estimate_num_keys|size_all_mem_tables|total_sst_files_size)
          | consumer_coordinator_(assigned_partitions|rebalance_total|failed_rebalance_total)
          | producer_record_(send|retry|error)_total
          )""",
          Pattern.COMMENTS);

  private final Pipeline pipeline;
  private final Paced<Reading> readings;

  public Metrics(Pipeline pipeline, Overviews overviews) {
    this.pipeline = pipeline;
    readings =
        new Paced<>(new Reader(pipeline.runs(), overviews)::read, PATIENCE, System::nanoTime);
  }

  /** Prometheus's text format. The figures of runs are left out while queries do not work. */
  public String scrape() {
    Optional<Reading> reading = readings.get();
    PrometheusMeterRegistry registry = new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
    registry
        .config()
        .meterFilter(MeterFilter.deny(id -> isUnwanted(id.getName())))
        .meterFilter(MeterFilter.ignoreTags("kafka.version"));
    try (KafkaStreamsMetrics kafka = new KafkaStreamsMetrics(pipeline.streams())) {
      kafka.bindTo(registry);
      new JvmMemoryMetrics().bindTo(registry);
      Series series = new Series(registry, Tags.empty());
      addHealth(series, reading.isPresent());
      reading.ifPresent(figures -> RunSeries.add(figures, series));
      return registry.scrape();
    } finally {
      registry.close();
    }
  }

  private static boolean isUnwanted(String name) {
    return name.startsWith("kafka.") && !KAFKA_FIGURES.matcher(name.replace('.', '_')).matches();
  }

  private void addHealth(Series series, boolean ready) {
    series.gauge("ready", ready ? 1 : 0, "1 if the latest reading of the stores succeeded.");
    KafkaStreams.State now = pipeline.streams().state();
    for (KafkaStreams.State state : KafkaStreams.State.values()) {
      series
          .with("state", state.name().toLowerCase(Locale.ROOT))
          .gauge("pipeline.state", state == now ? 1 : 0, "1 for the state of Kafka Streams.");
    }
    String events = pipeline.cluster().topics().events();
    pipeline.streams().metrics().values().stream()
        .filter(metric -> metric.metricName().name().equals("records-lag"))
        .filter(metric -> events.equals(metric.metricName().tags().get("topic")))
        .mapToDouble(metric -> ((Number) metric.metricValue()).doubleValue())
        .reduce(Double::sum)
        .ifPresent(
            lag ->
                series.gauge(
                    "lag.records",
                    lag,
                    "Records (batches) of the events topic that this instance has yet to fetch."));
  }
}
